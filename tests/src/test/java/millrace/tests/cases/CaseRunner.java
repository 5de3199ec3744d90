package millrace.tests.cases;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import millrace.runtime.lines.FlinkLine;
import millrace.tests.connectors.Playback;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.util.function.ThrowingConsumer;
import org.junit.jupiter.api.Assumptions;

/** The things that can be done with the queries of one case file. */
final class CaseRunner {
    /** A plan whose every node stays Flink's own even in a native query. */
    private static final Pattern NOTHING_TO_SWAP =
            Pattern.compile("Sink\\(.*(\\s+\\+- (AsyncCalc|TableSourceScan|Values)\\(.*)+");

    /** The budget holds nothing, so each short batch reads and writes RocksDB. */
    private static final Map<String, String> ON_DISK =
            Map.of(
                    "state.backend.type", "rocksdb",
                    "execution.checkpointing.incremental", "true",
                    "millrace.memory-budget", "1 kb",
                    "millrace.batch-size", "7");

    private static final boolean ON_RECORDING_FLINK =
            EnvironmentInformation.getVersion().equals("2.2.1");
    private static final boolean AS_RECORDED =
            ON_RECORDING_FLINK && Runtime.version().feature() == 17;

    private final CaseFile file;
    private final Map<String, Result> recorded;
    private final Map<String, Result> live = new HashMap<>();
    private final Map<String, Explanation> explanations = new HashMap<>();
    private final CaseSession millrace = new CaseSession(Engine.MILLRACE, Map.of());
    private final CaseSession oneRowBatches =
            new CaseSession(Engine.MILLRACE, Map.of("millrace.batch-size", "1"));
    private final CaseSession restartable = new CaseSession(Engine.MILLRACE, Map.of());
    private final CaseSession onDisk = new CaseSession(Engine.MILLRACE, ON_DISK);
    private final CaseSession stock = new CaseSession(Engine.STOCK, Map.of());
    private final CaseSession stockOnDisk =
            new CaseSession(Engine.STOCK, Map.of("state.backend.type", "rocksdb"));

    CaseRunner(CaseFile file) throws IOException {
        this.file = file;
        this.recorded = file.readResults();
    }

    /** Another Flink may be unable to plan a query of the recorded one's. */
    void assumeStockPlans(Query query) {
        if (ON_RECORDING_FLINK) {
            return;
        }
        Assumptions.assumeFalse(
                FlinkLine.V1_20.isRunning() && query.marks().containsKey(Query.NOT_ON_1_20),
                query.marks().get(Query.NOT_ON_1_20));
        try {
            stock.explain(query);
        } catch (RuntimeException | AssertionError e) {
            Assumptions.abort("stock Flink cannot plan it: " + e);
        }
    }

    /** The result comes first, so that a stale mark never hides a wrong one. */
    void check(Query query) throws Exception {
        runThrough(millrace, query);
        if (Engine.MILLRACE.isNative()) {
            // Another Flink leaves other calls to the JVM.
            Marks.check(query, explain(query), Query.FALLBACK);
            if (ON_RECORDING_FLINK) {
                Marks.check(query, explain(query), Query.JVM);
            }
        }
    }

    void replayWithOneRowBatches(Query query) throws Exception {
        runThrough(oneRowBatches, query);
    }

    /** State is always behind an exchange. VALUES keeps no position, and would come twice. */
    boolean canRestore(Query query) {
        try {
            String plan = explain(query).executionPlan();
            return plan.contains("Exchange(")
                    && !plan.contains("Values(")
                    && !query.marks().containsKey(Query.NO_RESTORE)
                    && !expected(query).isFailure();
        } catch (Exception | AssertionError e) {
            // The replay meets the same fault and reports it. From here it would end all cases.
            return true;
        }
    }

    void replayWithRestore(Query query) throws Exception {
        runWithRestore(restartable, query);
    }

    /** With a restore too, where that is possible. */
    void replayOnDisk(Query query) throws Exception {
        if (canRestore(query)) {
            runWithRestore(onDisk, query);
            return;
        }
        onDisk.sessionFor(query).set("restart-strategy.type", "none");
        runThrough(onDisk, query);
    }

    private void runThrough(CaseSession session, Query query) throws Exception {
        assertExpected(
                query, runLike(expected(query), session, query, job -> assertEngine(query, job)));
    }

    /**
     * A job that is to fail gets its rows only when all its tasks run. Flink's collecting sink
     * takes the TaskManager down if it is cancelled before it has started.
     */
    private static Result runLike(
            Result expected,
            CaseSession session,
            Query query,
            ThrowingConsumer<Job, Exception> check)
            throws Exception {
        Playback playback =
                session.sessionFor(query)
                        .holdAt(expected.isFailure() ? 0 : Double.POSITIVE_INFINITY);
        return session.run(
                query,
                expected.compare(),
                job -> {
                    if (expected.isFailure()) {
                        job.awaitRunningOrEnd();
                        playback.release();
                    }
                    check.accept(job);
                });
    }

    boolean hasState(Query query) {
        try {
            return explain(query).executionPlan().contains("Exchange(");
        } catch (RuntimeException | AssertionError e) {
            return true; // As in canRestore.
        }
    }

    private void runWithRestore(CaseSession session, Query query) throws Exception {
        Playback playback =
                session.sessionFor(query)
                        .set(Session.CHECKPOINTS_ON_REQUEST)
                        .set(Session.ONE_RESTART)
                        .holdAt(0.5);
        assertExpected(
                query,
                session.run(
                        query,
                        expected(query).compare(),
                        job -> {
                            assertEngine(query, job);
                            job.failOver(playback, 0.75);
                        }));
    }

    void replayWithExchange(Query query) throws Exception {
        Comparison compare = expected(query).compare();
        assertExpected(query, new Result(compare, compare.reduce(EngineRelay.changesOf(query))));
    }

    /** Keeps a result only if stock Flink gives the same one on both of its state backends. */
    void record(Query query) throws Exception {
        String plan = stock.explain(query).text();
        Comparison compare =
                query.compare() != null
                        ? query.compare()
                        : Comparison.strongestFor(plan, stock.parallelism(query));
        Result result = runOnStock(stock, query, compare);
        Result again =
                plan.contains("Exchange(") ? runOnStock(stockOnDisk, query, compare) : result;
        if (!result.agreesWith(again)) {
            throw new AssertionError(
                    "stock Flink's result is not stable under compare=%s: %s"
                            .formatted(
                                    compare, Comparison.difference(result.lines(), again.lines())));
        }
        file.writeResult(query, result);
    }

    void mark(Query query) throws IOException {
        file.writeMarks(query, Marks.required(query, explain(query)));
    }

    /** The submitted job has to be what EXPLAIN said it would be. */
    private void assertEngine(Query query, Job job) throws Exception {
        if (Engine.MILLRACE.isNative()
                && !NOTHING_TO_SWAP.matcher(explain(query).executionPlan()).matches()) {
            job.assertRunsOn(
                    explain(query).verdict().equals("native") ? Engine.MILLRACE : Engine.STOCK);
        }
    }

    /** Stock Flink is asked again, since a digest cannot show where two results part. */
    private void assertExpected(Query query, Result actual) throws Exception {
        Result expected = expected(query);
        if (expected.agreesWith(actual)) {
            return;
        }
        if (AS_RECORDED && !actual.isFailure()) {
            Result whole = runOnStock(stock, query, expected.compare());
            expected = whole.agreesWith(expected) ? whole : expected;
        }
        throw new AssertionError(
                "wrong result (compare=%s): %s"
                        .formatted(
                                expected.compare(),
                                Comparison.difference(expected.lines(), actual.lines())));
    }

    private static Result runOnStock(CaseSession session, Query query, Comparison compare)
            throws Exception {
        return session.run(query, compare, job -> job.assertRunsOn(Engine.STOCK));
    }

    private Explanation explain(Query query) {
        return explanations.computeIfAbsent(query.name(), name -> millrace.explain(query));
    }

    /** Some results depend on the JDK or on Flink's version, so others ask their own stock. */
    private Result expected(Query query) throws Exception {
        Result result = recorded.get(query.name());
        if (result == null) {
            throw new AssertionError("no result is recorded: run with -Dcases.mode=record");
        }
        if (!AS_RECORDED && !live.containsKey(query.name())) {
            live.put(
                    query.name(),
                    runLike(result, stock, query, job -> job.assertRunsOn(Engine.STOCK)));
        }
        return live.getOrDefault(query.name(), result);
    }
}
