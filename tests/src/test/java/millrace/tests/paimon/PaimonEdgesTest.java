package millrace.tests.paimon;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is not read or written natively costs a row edge, and EXPLAIN says why. */
class PaimonEdgesTest {
    private static final String COLUMNS = "(id INT NOT NULL, part STRING NOT NULL)";

    @TempDir Path directory;

    @Test
    void tablesAndOptions() {
        Session session = new Warehouse(directory).session(MILLRACE);
        assertEdges(session, "'bucket' = '2', 'bucket-key' = 'id'");
        assertEdges(session, "'primary-key' = 'id,part', 'bucket' = '1'", "has a primary key");
        assertEdges(
                session,
                "'file.format' = 'orc'",
                "the format orc has no native file writer",
                "the format orc has no native file reader");
        assertEdges(
                session,
                "'scan.ignore-corrupt-files' = 'true', 'file.compression' = 'lz4'",
                "the Parquet codec LZ4",
                "ignores corrupt files");
        assertEdges(
                session,
                """
                'parquet.enable.bytestreamsplit' = 'true', 'consumer-id' = 'a',
                'consumer.expiration-time' = '1 d'""",
                "does not know the option parquet.enable.bytestreamsplit",
                "read by an operator of Paimon's");
        assertEdges(
                session,
                "'partition.sink-strategy' = 'partition_dynamic'",
                "an operator of its own before its writer");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    false | SELECT id + 1 FROM lake.db.t                    | fallback
                    true  | SELECT id + 1 FROM lake.db.t                    | native
                    false | SELECT id + 1 FROM lake.db.`t$ro`               | native
                    false | SELECT part, SUM(id) FROM lake.db.t GROUP BY part | native
                    """)
    void aStatelessQueryOfMergedRowsStaysOnFlink(boolean vectors, String query, String verdict) {
        Session session = new Warehouse(directory).session(MILLRACE);
        session.set("millrace.skip-unprofitable", true)
                .setUp(
                        """
                        CREATE TABLE lake.db.t %s WITH ('primary-key' = 'id', 'bucket' = '1',
                          'deletion-vectors.enabled' = '%s', 'scan.bounded' = 'true')"""
                                .formatted(COLUMNS, vectors));
        assertThat(new Explanation(session.tables().explainSql(query)).verdict())
                .isEqualTo(verdict);
    }

    private static void assertEdges(Session session, String options, String... reasons) {
        session.setUp(
                "DROP TABLE IF EXISTS lake.db.t",
                "CREATE TABLE lake.db.t %s PARTITIONED BY (part) WITH (%s)"
                        .formatted(COLUMNS, options));
        assertEdges(session.tables(), reasons);
    }

    private static void assertEdges(TableEnvironment tables, String... reasons) {
        Explanation explanation =
                new Explanation(
                        tables.explainSql(
                                "INSERT INTO lake.db.t SELECT id + 1, part FROM lake.db.t"));
        assertThat(explanation.verdict()).as(explanation.text()).isEqualTo("native");
        assertThat(explanation.rowEdges()).hasSize(reasons.length);
        for (String reason : reasons) {
            assertThat(explanation.rowEdges()).anyMatch(edge -> edge.contains(reason));
        }
    }

    @Test
    @Tag("long")
    void anotherVersion() {
        String reason = "Paimon's version is 2.9.0, not 2.1";
        assertEdgesWith(Map.of("BuildVersions", List.of("2.1.0", "2.9.0")), reason, reason);
    }

    @Test
    @Tag("long")
    void otherMembers() {
        assertEdgesWith(
                Map.of(
                        "DataFileRecordReader", List.of("tableRowType", "tableRowKind"),
                        "AppendOnlyWriter", List.of("sinkWriter", "sunkWriter")),
                "DataFileRecordReader has no tableRowType",
                "AppendOnlyWriter has no sinkWriter");
    }

    /** In each of the classes a name or a text gives way to another of the same length. */
    private void assertEdgesWith(Map<String, List<String>> changes, String... reasons) {
        ClassLoader paimon = new ChangedPaimon(changes);
        try (var context = TemporaryClassLoaderContext.of(paimon)) {
            TableEnvironment tables = Session.tablesBelow(paimon);
            new Warehouse(directory).statements().forEach(tables::executeSql);
            tables.executeSql("CREATE TABLE lake.db.t " + COLUMNS);
            assertEdges(tables, reasons);
        }
    }

    /** Defines Paimon's classes anew, as the loader of a job's jar would. */
    private static final class ChangedPaimon extends ClassLoader {
        private final Map<String, List<String>> changes;

        ChangedPaimon(Map<String, List<String>> changes) {
            super(PaimonEdgesTest.class.getClassLoader());
            this.changes = changes;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            if (!name.startsWith("org.apache.paimon.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }

        private Class<?> define(String name) throws ClassNotFoundException {
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null) {
                    throw new ClassNotFoundException(name);
                }
                String code = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                List<String> change = changes.get(name.substring(name.lastIndexOf('.') + 1));
                if (change != null) {
                    code = code.replace(change.get(0), change.get(1));
                }
                return defineClass(
                        name, code.getBytes(StandardCharsets.ISO_8859_1), 0, code.length());
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
