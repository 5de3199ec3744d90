package millrace.tests.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import millrace.columnar.ParquetScan;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.flink.table.data.RowData;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;

/** A Hadoop catalog in a folder. Its tables are {@code lake.db.NAME}. */
record Warehouse(Path folder) {
    private static final HadoopTables TABLES = new HadoopTables(new Configuration());

    /** Gives a script {@code load(folder)}: a table of pyiceberg's that it can also commit to. */
    private static final String PYICEBERG =
            """
            import glob, re
            import pyarrow as pa, pyarrow.parquet as pq
            from pyiceberg.catalog.noop import NoopCatalog
            from pyiceberg.serializers import ToOutputFile
            from pyiceberg.table import CommitTableResponse, StaticTable, Table
            from pyiceberg.table.update import update_table_metadata

            def version(folder, step=0):
                files = glob.glob(folder + "/metadata/v*.metadata.json")
                last = max(int(re.search(r"v(\\d+)\\.metadata", file)[1]) for file in files)
                return f"{folder}/metadata/v{last + step}.metadata.json"

            class Folder(NoopCatalog):
                def commit_table(self, table, requirements, updates):
                    metadata = update_table_metadata(table.metadata, updates)
                    path = version(self.name, 1)
                    ToOutputFile.table_metadata(metadata, table.io.new_output(path))
                    return CommitTableResponse(metadata=metadata, metadata_location=path)

            def load(folder):
                seen = StaticTable.from_metadata(version(folder))
                return Table(("db", "t"), seen.metadata, version(folder), seen.io, Folder(folder))

            """;

    String[] statements(String... more) {
        String catalog =
                """
                CREATE CATALOG lake WITH ('type' = 'iceberg', 'catalog-type' = 'hadoop', \
                'cache-enabled' = 'false', 'warehouse' = '%s')"""
                        .formatted(folder);
        return Stream.concat(
                        Stream.of(catalog, "CREATE DATABASE IF NOT EXISTS lake.db"),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    Session session(Engine engine, String... statements) {
        return new Session(
                        engine,
                        Map.of(
                                "pipeline.name",
                                RecordCounters.JOB_NAME,
                                "table.exec.iceberg.infer-source-parallelism",
                                "false"))
                .setUp(statements(statements));
    }

    Path path(String name) {
        return folder.resolve("db").resolve(name);
    }

    Table create(String name, Schema schema, PartitionSpec spec, String... properties) {
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < properties.length; i += 2) {
            map.put(properties[i], properties[i + 1]);
        }
        return TABLES.create(schema, spec, map, path(name).toString());
    }

    Table table(String name) {
        return TABLES.load(path(name).toString());
    }

    /** With their statistics. */
    List<DataFile> files(String name) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (var tasks = table(name).newScan().includeColumnStats().planFiles()) {
            for (FileScanTask task : tasks) {
                files.add(task.file());
            }
        }
        return files;
    }

    /** Committed or not. */
    List<Path> parquetFiles(String name) throws IOException {
        try (Stream<Path> all = Files.walk(path(name))) {
            return all.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    static String source(String name, String columns, int count, IntFunction<RowData> rows) {
        return "CREATE TEMPORARY TABLE %s (%s) WITH (%s)"
                .formatted(name, columns, ProgrammedTable.options(count, rows));
    }

    /** Runs the statements as one job. */
    static Job insert(Session session, String... inserts) throws Exception {
        Job job = session.start("EXECUTE " + statementSet(inserts));
        job.awaitEnd();
        return job;
    }

    static String statementSet(String... inserts) {
        return "STATEMENT SET BEGIN " + String.join("; ", inserts) + "; END";
    }

    /** The row edges that start at a source of Iceberg's, whose name is not {@code src}. */
    static List<String> edgesFromTables(Explanation explanation) {
        assertThat(explanation.verdict()).as(explanation.text()).isEqualTo("native");
        return explanation.rowEdges().stream()
                .filter(edge -> edge.startsWith("source ") && !edge.startsWith("source src"))
                .filter(edge -> !edge.endsWith("-> DataStream"))
                .toList();
    }

    /** What a query gave on Millrace, and how many files or splits C++ has read or refused. */
    record Read(Recording recording, long filesRead, long filesRefused) {
        List<String> lines() {
            return Lines.of(recording);
        }
    }

    /**
     * Both engines must give the same rows, and each operator must count the same. So the source
     * has emitted the same, which its positions in checkpoints count.
     */
    Read assertReadsAlike(String query, String... statements) throws Exception {
        Recording expected = new Recording();
        Map<String, Long> counts = run(session(Engine.STOCK, statements), query, expected);

        Session session = session(Engine.MILLRACE, statements);
        assertThat(edgesFromTables(session.explain(query))).isEmpty();
        long read = ParquetScan.filesRead();
        long refused = ParquetScan.filesRefused();
        Recording actual = new Recording();
        Map<String, Long> actualCounts = run(session, query, actual);
        Comparison.BAG.assertSame(Lines.of(expected), Lines.of(actual));
        assertThat(actualCounts).isEqualTo(counts);
        return new Read(
                actual, ParquetScan.filesRead() - read, ParquetScan.filesRefused() - refused);
    }

    private static Map<String, Long> run(Session session, String query, Recording sink)
            throws Exception {
        try (Job job = session.start(query, sink)) {
            job.awaitEnd();
            if (session.engine().isNative()) {
                assertThat(job.nativeSources()).isNotEmpty();
            }
            return rowCounts(job);
        }
    }

    static Map<String, Long> rowCounts(Job job) {
        Map<String, Long> counts = RecordCounters.take(job);
        counts.keySet().removeIf(name -> !name.matches(".*numRecords(In|Out)"));
        return counts;
    }

    static List<String> pyiceberg(String script, Object... arguments) throws Exception {
        return Python.run(PYICEBERG + script, arguments);
    }
}
