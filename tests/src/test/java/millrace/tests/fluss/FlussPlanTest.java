package millrace.tests.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.jar.Manifest;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.fluss.client.Connection;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What keeps a row edge, and the reason that EXPLAIN gives. */
class FlussPlanTest {
    private static final String COPY = "INSERT INTO planned SELECT id + 1 FROM planned";

    private static Fluss fluss;

    @BeforeAll
    static void createTables() throws Exception {
        fluss = Fluss.shared();
        fluss.execute(
                "CREATE TABLE planned (id INT) WITH ('bucket.key' = 'id')",
                "CREATE TABLE indexed (id INT) WITH ('table.log.format' = 'indexed')",
                """
                CREATE TABLE summed (id INT PRIMARY KEY NOT ENFORCED, n INT)
                WITH ('table.merge-engine' = 'aggregation', 'fields.n.agg' = 'sum')""");
    }

    @Test
    void whatFlussKeepsOnRows() {
        Session session = fluss.session(Engine.MILLRACE);
        assertThat(session.explain(COPY).section()).containsExactly("native");
        Map.of(
                        "INSERT INTO planned SELECT id + 1 FROM indexed",
                        "(the log's format is indexed)",
                        "INSERT INTO planned SELECT id + 1 FROM `summed$changelog`",
                        "(Fluss makes the rows of $changelog and $binlog)",
                        "INSERT INTO summed SELECT id, 1 FROM planned",
                        "(Fluss's operator 'UndoRecovery(fluss.summed)' takes rows)")
                .forEach(
                        (sql, reason) ->
                                assertThat(session.explain(sql).rowEdges())
                                        .singleElement()
                                        .asString()
                                        .endsWith(reason));
    }

    @Test
    void anotherVersionCostsRowEdges() {
        assertThat(rowEdgesWith("Fluss : Engine Flink : 2.2", "0.9.2"))
                .hasSize(2)
                .allMatch(edge -> edge.endsWith("is version 0.9.2, not 0.9.1-incubating)"));
    }

    @Test
    void aJobsJarMayBundleFlussUnderAManifestOfItsOwn() {
        assertThat(rowEdgesWith("My job", "1.0")).isEmpty();
    }

    /** Plans with a second copy of the connector, whose manifest has this title and version. */
    private static List<String> rowEdgesWith(String title, String version) {
        URL[] jar = {Connection.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader parent = FlussPlanTest.class.getClassLoader();
        // The catalog's threads may yet load classes, so this stays open.
        URLClassLoader loader =
                new URLClassLoader(jar, parent) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve)
                            throws ClassNotFoundException {
                        if (!name.startsWith("org.apache.fluss.")) {
                            return super.loadClass(name, resolve);
                        }
                        synchronized (getClassLoadingLock(name)) {
                            Class<?> loaded = findLoadedClass(name);
                            return loaded != null ? loaded : findClass(name);
                        }
                    }

                    @Override
                    protected Package definePackage(String name, Manifest manifest, URL url) {
                        return definePackage(name, null, null, null, title, version, null, null);
                    }
                };
        TableEnvironment tables = Session.tablesBelow(loader);
        tables.executeSql(fluss.catalog());
        tables.useCatalog("fluss");
        Explanation explanation = new Explanation(tables.explainSql(COPY));
        assertThat(explanation.verdict()).isEqualTo("native");
        return explanation.rowEdges();
    }
}
