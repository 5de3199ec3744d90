package millrace.tests.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Await;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.client.table.scanner.log.LogScanner;
import org.apache.fluss.client.table.scanner.log.ScanRecords;
import org.apache.fluss.flink.utils.FlinkConversions;
import org.apache.fluss.flink.utils.FlussRowToFlinkRowConverter;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.types.RowType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each engine writes tables of its own, whose logs Fluss's client must then find equal. */
class FlussSinkTest {
    private static final int NUMBERS = 6000;

    private static Fluss fluss;

    @BeforeAll
    static void startCluster() throws Exception {
        fluss = Fluss.shared();
    }

    @Test
    void allTypesIntoALogAndByKey() throws Exception {
        String columns = FlussTypes.columns();
        write(
                FlussTypes.source("scenario"),
                "CREATE TABLE log_# (%s)".formatted(columns),
                "CREATE TABLE by_key_# (%s, PRIMARY KEY (id) NOT ENFORCED)".formatted(columns),
                """
                STATEMENT SET BEGIN
                  INSERT INTO log_# SELECT * FROM scenario WHERE id >= 0;
                  INSERT INTO by_key_# SELECT * FROM scenario WHERE id >= 0;
                END""");
        assertSameLogs("log_", FlussTypes.ROWS, Comparison.CHANGELOG);
        assertSameLogs("by_key_", FlussTypes.ROWS, Comparison.CHANGELOG);
    }

    @Test
    @Tag("long")
    void bucketsUpdatesAndDeletions() throws Exception {
        String numbers = ProgrammedTable.options(NUMBERS, i -> GenericRowData.of(i, i % 100));
        write(
                "CREATE TEMPORARY TABLE scenario (id INT, k INT NOT NULL) WITH (%s)"
                        .formatted(numbers),
                "CREATE TABLE bucketed_# (id INT, k INT)"
                        + " WITH ('bucket.num' = '5', 'bucket.key' = 'k')",
                "CREATE TABLE partial_# (k INT PRIMARY KEY NOT ENFORCED, other STRING, id INT)"
                        + " WITH ('bucket.num' = '5')",
                "CREATE TABLE counts_# (k INT PRIMARY KEY NOT ENFORCED, n BIGINT)"
                        + " WITH ('bucket.num' = '5')",
                "SET 'parallelism.default' = '3'",
                """
                STATEMENT SET BEGIN
                  INSERT INTO bucketed_# SELECT id + 1, k FROM scenario;
                  INSERT INTO partial_# (k, id) SELECT id + 1, k FROM scenario;
                  INSERT INTO counts_# SELECT k, COUNT(*) FROM scenario GROUP BY k
                    HAVING COUNT(*) < 4;
                END""");
        assertSameLogs("bucketed_", NUMBERS, Comparison.BAG);
        assertSameLogs("partial_", NUMBERS, Comparison.BAG);
        assertSameLogs("counts_", 100 * (1 + 2 + 2 + 1), Comparison.BAG);
    }

    /** The last statement is the job. Each operator must count as on stock. */
    private static void write(String... statements) throws Exception {
        List<Map<String, Long>> counters = new ArrayList<>();
        List<List<String>> topologies = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            Function<String, String> own = sql -> sql.replace("_#", "_" + engine);
            Session session = fluss.session(engine);
            for (int i = 0; i < statements.length - 1; i++) {
                session.setUp(own.apply(statements[i]));
            }
            String inserts = own.apply(statements[statements.length - 1]);
            if (engine.isNative()) {
                Explanation explanation =
                        new Explanation(
                                session.tables()
                                        .executeSql("EXPLAIN " + inserts)
                                        .collect()
                                        .next()
                                        .getFieldAs(0));
                assertThat(explanation.rowEdges()).allMatch(edge -> edge.contains("scenario"));
            }
            session.setUp("EXECUTE " + inserts);
            try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
                job.awaitEnd();
                Function<String, String> plain = text -> text.replace("_" + engine, "");
                Map<String, Long> counts = new TreeMap<>();
                RecordCounters.take(job).forEach((name, n) -> counts.put(plain.apply(name), n));
                counts.keySet().removeIf(name -> !name.matches(".* numRecords(In|Out)"));
                counters.add(counts);
                topologies.add(job.topology().stream().map(plain).toList());
            }
        }
        assertThat(topologies.get(1)).isEqualTo(topologies.get(0));
        assertThat(counters.get(1)).isNotEmpty().isEqualTo(counters.get(0));
    }

    private static void assertSameLogs(String prefix, int changes, Comparison comparison)
            throws Exception {
        comparison.assertSame(
                log(prefix + Engine.STOCK, changes), log(prefix + Engine.MILLRACE, changes));
    }

    /** Each change with its bucket. */
    private static List<String> log(String name, int changes) throws Exception {
        Table table = fluss.table(name);
        RowType type = table.getTableInfo().getRowType();
        FlussRowToFlinkRowConverter converter = new FlussRowToFlinkRowConverter(type);
        RowDataSerializer binary = new RowDataSerializer(FlinkConversions.toFlinkRowType(type));
        List<String> lines = new ArrayList<>();
        try (LogScanner scanner = table.newScan().createLogScanner()) {
            for (int bucket = 0; bucket < table.getTableInfo().getNumBuckets(); bucket++) {
                scanner.subscribeFromBeginning(bucket);
            }
            Await.until(
                    "the changes of " + name,
                    () -> {
                        ScanRecords poll = scanner.poll(Duration.ofSeconds(1));
                        for (TableBucket bucket : poll.buckets()) {
                            for (ScanRecord change : poll.records(bucket)) {
                                var row = binary.toBinaryRow(converter.toFlinkRowData(change));
                                lines.add(bucket.getBucket() + " " + hex(row));
                            }
                        }
                        return lines.size() >= changes;
                    });
        }
        return lines;
    }

    private static String hex(BinaryRowData row) {
        return HexFormat.of()
                .formatHex(
                        BinarySegmentUtils.copyToBytes(
                                row.getSegments(), row.getOffset(), row.getSizeInBytes()));
    }
}
