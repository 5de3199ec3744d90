package millrace.tests.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassWriter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.commons.ClassRemapper;
import org.apache.flink.shaded.asm9.org.objectweb.asm.commons.SimpleRemapper;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.ChildFirstClassLoader;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job brings an Iceberg of its own, which may be of another release. */
@Tag("long")
class IcebergMismatchTest {
    private static final String PARQUET = "org/apache/iceberg/parquet/";

    @TempDir Path folder;

    @Test
    void theSameReleaseIsTakenOver() throws Exception {
        assertThat(rowEdges()).isEmpty();
    }

    @Test
    void anotherVersion() throws Exception {
        Files.writeString(folder.resolve("iceberg-build.properties"), "git.build.version=1.12.0");
        assertThat(rowEdges())
                .hasSize(2)
                .allMatch(edge -> edge.endsWith("(Iceberg has version 1.12.0, not 1.11.0)"));
    }

    @Test
    void otherMembers() throws Exception {
        renameField(PARQUET + "ReadConf", "shouldSkip");
        renameField(PARQUET + "Parquet$WriteBuilder$Context", "pageRowLimit");
        assertThat(rowEdges())
                .containsExactly(
                        "Calc -> sink t (this Iceberg connector has no Context.pageRowLimit)",
                        "source t -> Calc (this Iceberg connector has no ReadConf.shouldSkip)");
    }

    private void renameField(String owner, String field) throws IOException {
        ClassWriter changed = new ClassWriter(0);
        try (InputStream in = Table.class.getResourceAsStream("/" + owner + ".class")) {
            new ClassReader(in)
                    .accept(
                            new ClassRemapper(
                                    changed, new SimpleRemapper(owner + "." + field, "renamed")),
                            0);
        }
        Path file = folder.resolve(owner + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, changed.toByteArray());
    }

    /** The folder's files hide those of the jar. */
    private List<String> rowEdges() throws IOException {
        URL[] path = {
            folder.toUri().toURL(), Table.class.getProtectionDomain().getCodeSource().getLocation()
        };
        String[] shared = {"java.", "org.apache.flink.", "org.slf4j."};
        try (var job =
                        new ChildFirstClassLoader(
                                path, getClass().getClassLoader(), shared, e -> {});
                var context = TemporaryClassLoaderContext.of(job)) {
            TableEnvironment tables = Session.tablesBelow(job);
            Warehouse lake = new Warehouse(folder.resolve("lake"));
            List.of(lake.statements("CREATE TABLE lake.db.t (n INT)")).forEach(tables::executeSql);
            Explanation explanation =
                    new Explanation(
                            tables.explainSql("INSERT INTO lake.db.t SELECT n + 1 FROM lake.db.t"));
            assertThat(explanation.verdict()).isEqualTo("native");
            return explanation.rowEdges();
        }
    }
}
