package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.harness.Snapshot.CANONICAL_SAVEPOINT;
import static millrace.tests.harness.Snapshot.RESTORE_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each kind of snapshot between the engines: it restores whole, or is refused with the step to
 * take. The SQL cases do the same for each operator, with savepoints alone.
 */
class ExchangeTest {
    private static final String BACKEND = "state.backend.type";
    private static final String TTL = "table.exec.state.ttl";

    @TempDir Path directory;

    /** Above 128 key groups, their numbers take two bytes. */
    @Test
    void thereAndBackWithRowsAtEachParallelism() throws Exception {
        Map<String, String> options =
                Map.of(
                        "pipeline.max-parallelism", "300",
                        "execution.checkpointing.snapshot-compression", "true");
        Recording early = new Recording();
        Session first = StatefulQuery.session(STOCK, 2).set(options).set(BACKEND, "rocksdb");
        String path = CANONICAL_SAVEPOINT.takeAt(0.3, first, StatefulQuery.SQL, early, directory);
        Session second = StatefulQuery.session(MILLRACE, 3).set(options).set(RESTORE_PATH, path);
        path = CANONICAL_SAVEPOINT.takeAt(0.6, second, StatefulQuery.SQL, early, directory);

        StatefulQuery.assertGoesOn(early, path, StatefulQuery.session(STOCK, 2).set(options));
    }

    @ParameterizedTest
    @CsvSource({
        "RETAINED_CHECKPOINT, hashmap,",
        "RETAINED_CHECKPOINT, rocksdb, execution.checkpointing.incremental=true"
    })
    void millraceStartsFromStocksCheckpoints(Snapshot snapshot, String backend, String options)
            throws Exception {
        Recording early = new Recording();
        Session stock = with(options, StatefulQuery.session(STOCK, 2).set(BACKEND, backend));
        String path = snapshot.takeAt(0.5, stock, StatefulQuery.SQL, early, directory);

        Session millrace = with(options, StatefulQuery.session(MILLRACE, 3).set(BACKEND, backend));
        StatefulQuery.assertGoesOn(early, path, millrace);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "NATIVE_SAVEPOINT, hashmap,",
        "NATIVE_SAVEPOINT, rocksdb,",
        "RETAINED_CHECKPOINT, rocksdb,",
        "RETAINED_CHECKPOINT, hashmap, table.exec.state.ttl=1d",
        "RETAINED_CHECKPOINT, rocksdb, table.exec.state.ttl=1d execution.checkpointing.incremental=true",
        "RETAINED_CHECKPOINT, rocksdb, state.backend.rocksdb.timer-service.factory=HEAP",
        "RETAINED_CHECKPOINT, hashmap, execution.checkpointing.snapshot-compression=true",
        "RETAINED_CHECKPOINT, hashmap, execution.checkpointing.file-merging.enabled=true",
        "RETAINED_CHECKPOINT, rocksdb, execution.checkpointing.incremental=true"
                + " state.backend.rocksdb.timer-service.factory=HEAP"
    })
    void millraceStartsFromStocksOtherSnapshots(Snapshot snapshot, String backend, String options)
            throws Exception {
        millraceStartsFromStocksCheckpoints(snapshot, backend, options);
    }

    /** The heap backend opens a checkpoint of this size in parts. */
    @Tag("long")
    @Test
    void aLargeHeapCheckpointGoesThereAndBack() throws Exception {
        int keys = 400_000;
        String table =
                "CREATE TABLE t (k INT, v BIGINT) WITH (%s)"
                        .formatted(
                                ProgrammedTable.options(
                                        3 * keys, i -> GenericRowData.of(i % keys, (long) i)));
        String query =
                """
                SELECT * FROM (SELECT k, COUNT(*) AS n, SUM(v) AS s, MIN(v), MAX(v) FROM t GROUP BY k)
                WHERE MOD(s + n, 101) = 0""";
        Recording early = new Recording();
        Session first = new Session(STOCK).setUp(table);
        String path = Snapshot.RETAINED_CHECKPOINT.takeAt(0.34, first, query, early, directory);
        assertThat(Snapshot.largestStateFile(path).toFile()).size().isGreaterThan(16 << 20);
        Session second = new Session(MILLRACE).setUp(table).set(RESTORE_PATH, path);
        path = CANONICAL_SAVEPOINT.takeAt(0.67, second, query, early, directory);

        List<String> changes = new ArrayList<>(Text.changes(early));
        changes.addAll(Text.changes(Snapshot.resume(path, new Session(STOCK).setUp(table), query)));
        Comparison.CHANGELOG.assertSame(
                Text.changes(new Session(STOCK).setUp(table).run(query)), changes);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"0, 1 d", "1 d, 0", "1 d, 1 d"})
    void ttlMayChangeOnTheWayIn(String stockTtl, String ourTtl) throws Exception {
        String query =
                """
                WITH ranked AS (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) AS rn FROM sales),
                summed AS (
                  SELECT id, v, SUM(v) OVER (PARTITION BY k ORDER BY ts) AS so_far FROM sales)
                SELECT l.id, l.so_far, r.id FROM summed l
                LEFT JOIN (SELECT id, v FROM ranked WHERE rn <= 3) r ON l.v = r.v""";
        Recording early = new Recording();
        Session first = Sales.session(STOCK).set(TTL, stockTtl);
        String path = CANONICAL_SAVEPOINT.takeAt(0.3, first, query, early, directory);
        Session second = Sales.session(MILLRACE).set(TTL, ourTtl).set(RESTORE_PATH, path);
        path = CANONICAL_SAVEPOINT.takeAt(0.6, second, query, early, directory);

        List<String> changes = new ArrayList<>(Text.changes(early));
        changes.addAll(
                Text.changes(Snapshot.resume(path, Sales.session(STOCK).set(TTL, ourTtl), query)));
        Comparison.FINAL.assertSame(Text.changes(Sales.session(STOCK).run(query)), changes);
    }

    @Test
    void stockFlinkRefusesOurIncrementalCheckpointAndNamesTheWayBack() throws Exception {
        Session millrace = Sales.session(MILLRACE).set(IncrementalCheckpoint.OPTIONS);
        String path = takeTotals(Snapshot.RETAINED_CHECKPOINT, millrace);

        Throwable refusal =
                refusal(path, Sales.session(STOCK).set(BACKEND, "rocksdb"), Sales.TOTALS);

        assertThat(Text.rootCause(refusal)).contains("millrace export CHECKPOINT DIR");
    }

    @ParameterizedTest
    @CsvSource({"RETAINED_CHECKPOINT, hashmap", "NATIVE_SAVEPOINT, rocksdb"})
    void stockFlinkRefusesOurOtherSnapshotsAndNamesTheWayBack(Snapshot snapshot, String backend)
            throws Exception {
        String path = takeTotals(snapshot, Sales.session(MILLRACE));

        Throwable refusal = refusal(path, Sales.session(STOCK).set(BACKEND, backend), Sales.TOTALS);

        assertThat(Text.rootCause(refusal)).contains("millrace export CHECKPOINT DIR");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "CANONICAL_SAVEPOINT | k, COUNT(*), MAX(name) FROM sales GROUP BY k"
                        + " | 'accState' has other types",
                "RETAINED_CHECKPOINT | name, COUNT(*), SUM(v + 1) FROM sales GROUP BY name"
                        + " | key serializer"
            })
    void stocksStateOfAnotherQueryIsRefused(Snapshot snapshot, String select, String cause)
            throws Exception {
        String path = takeTotals(snapshot, Sales.session(STOCK));

        Throwable refusal = refusal(path, Sales.session(MILLRACE), "SELECT " + select);

        assertThat(Text.rootCause(refusal)).contains(cause, "millrace.enabled=false");
    }

    @ParameterizedTest
    @CsvSource({"CANONICAL_SAVEPOINT", "RETAINED_CHECKPOINT"})
    void stocksTruncatedFileIsRefusedByName(Snapshot snapshot) throws Exception {
        Session stock = Sales.session(STOCK).set(Snapshot.EVERY_STATE_IN_A_FILE);
        String path = takeTotals(snapshot, stock);
        Path keyedState = Snapshot.largestStateFile(path);
        try (RandomAccessFile file = new RandomAccessFile(keyedState.toFile(), "rw")) {
            file.setLength(file.length() - 10);
        }

        Throwable refusal = refusal(path, Sales.session(MILLRACE), Sales.TOTALS);

        assertThat(ExceptionUtils.stringifyException(refusal))
                .containsPattern(keyedState.getFileName() + ".*The snapshot is truncated");
    }

    private String takeTotals(Snapshot snapshot, Session session) throws Exception {
        return snapshot.takeAt(0.5, session, Sales.TOTALS, new Recording(), directory);
    }

    /** Allowing unclaimed state must not turn the refusal into an empty start. */
    private static Throwable refusal(String path, Session reader, String query) throws Exception {
        reader.set(RESTORE_PATH, path).set("execution.state-recovery.ignore-unclaimed-state", true);
        Recording sink = new Recording();
        try (Job job = reader.start(query, sink)) {
            Throwable failure =
                    job.awaitFailure().orElseThrow(() -> new AssertionError("the job succeeded"));
            assertThat(sink.changes()).isEmpty();
            return failure;
        }
    }

    /** {@code options} is null, or key=value pairs with spaces between. */
    private static Session with(String options, Session session) {
        for (String option : options == null ? new String[0] : options.split(" ")) {
            session.set(option.split("=")[0], option.split("=")[1]);
        }
        return session;
    }
}
