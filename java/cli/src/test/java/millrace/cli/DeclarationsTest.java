package millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeclarationsTest {
    private static final String TABLE = " (k INT) WITH ('connector' = 'datagen')";

    private final ScriptTables script = new ScriptTables(Map.of());

    /** Any other class stands for a catalog that lasts. */
    private final Catalog lasting = new GenericInMemoryCatalog("lake", "db") {};

    @BeforeEach
    @SuppressWarnings("deprecation")
    void registerCatalog() {
        declare("SHOW TABLES");
        script.tables().registerCatalog("lake", lasting);
        script.tables().executeSql("CREATE TABLE lake.db.kept" + TABLE);
    }

    @Test
    void nothingChangesInACatalogThatLasts() throws Exception {
        assertThat(declare("USE CATALOG lake")).isTrue();
        for (String sql :
                new String[] {
                    "DROP TABLE kept",
                    "ALTER TABLE kept RENAME TO gone",
                    "ALTER TABLE kept SET ('a' = 'b')",
                    "TRUNCATE TABLE kept",
                    "CREATE TABLE managed (k INT)",
                    "CREATE DATABASE other",
                    "DROP DATABASE db CASCADE",
                    "CREATE FUNCTION f AS 'a.B'"
                }) {
            assertThat(declare(sql)).as(sql).isFalse();
        }
        assertThat(declare("CREATE TABLE added" + TABLE)).isTrue();
        assertThat(declare("CREATE VIEW v AS SELECT * FROM added")).isTrue();

        assertThat(script.tables().listTables()).containsExactly("added", "kept", "v");
        assertThat(lasting.listTables("db")).containsExactly("kept");
        assertThat(lasting.listDatabases()).containsExactly("db");
        assertThat(lasting.listFunctions("db")).isEmpty();
    }

    @Test
    void theCatalogInMemoryTakesEverything() {
        assertThat(declare("CREATE DATABASE other")).isTrue();
        assertThat(declare("CREATE TABLE a" + TABLE)).isTrue();
        assertThat(declare("CREATE TABLE b" + TABLE)).isTrue();
        assertThat(declare("ALTER TABLE a RENAME TO c")).isTrue();
        assertThat(declare("DROP TABLE b")).isTrue();

        assertThat(script.tables().listTables()).containsExactly("c");
    }

    private boolean declare(String sql) {
        var operation = script.parse(Script.split(sql).get(0));
        return new Declarations(script.tables()).declare(operation);
    }
}
