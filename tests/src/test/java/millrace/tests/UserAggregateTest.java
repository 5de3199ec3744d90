package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.io.File;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user's aggregate function can observe beyond its results, and state that expires. */
public class UserAggregateTest {
    private static final List<String> CALLS = Collections.synchronizedList(new ArrayList<>());

    private record Run(List<String> changes, List<String> calls, String failure) {}

    @ParameterizedTest
    @ValueSource(ints = {-1, 1500})
    void anAnonymousFunctionSeesStocksCallsAndFailsAfterTheSameRows(int badId) throws Exception {
        Run stock = run(Sales.session(STOCK), new Logged(badId, false));
        Run actual = run(Sales.session(MILLRACE), new Logged(badId, false));

        assertThat(stock.calls).startsWith("open hello").endsWith("close");
        assertThat(stock.failure).isEqualTo(badId < 0 ? null : "ArithmeticException");
        assertThat(actual.failure).isEqualTo(stock.failure);
        Comparison.CHANGELOG.assertSame(stock.calls, actual.calls);
        Comparison.CHANGELOG.assertSame(stock.changes, actual.changes);
    }

    @Test
    void aMapViewHasTheOrderThatRocksDbGivesIt() throws Exception {
        Session rocksDb = Sales.session(STOCK).set("state.backend.type", "rocksdb");
        Run stock = run(rocksDb, new Logged(-1, true));
        Run actual = run(Sales.session(MILLRACE), new Logged(-1, true));

        Comparison.CHANGELOG.assertSame(stock.changes, actual.changes);
    }

    @Test
    void aViewThatIsUsedInCloseThrows() throws Exception {
        Run run = run(Sales.session(MILLRACE), new Leaky());

        assertThat(run.calls).containsExactly("IllegalStateException");
    }

    /** A restore leaves the view on disk, in the largest file, whose middle holds nothing else. */
    @Test
    void aDiskErrorThatTheFunctionSwallowsStillFailsTheJob(
            @TempDir Path remote, @TempDir Path local) throws Exception {
        int ids = 5_000;
        String table =
                "CREATE TABLE t (id INT) WITH (%s)"
                        .formatted(
                                ProgrammedTable.options(2 * ids, i -> GenericRowData.of(i % ids)));
        String function = "CREATE FUNCTION careless AS '%s'".formatted(Careless.class.getName());
        String query = "SELECT careless(id) FROM t";
        Session first = new Session(MILLRACE, IncrementalCheckpoint.OPTIONS).setUp(table, function);
        String path =
                Snapshot.RETAINED_CHECKPOINT.takeAt(0.5, first, query, new Recording(), remote);

        Session second =
                new Session(MILLRACE, IncrementalCheckpoint.OPTIONS)
                        .set(Snapshot.RESTORE_PATH, path)
                        .set(RocksDbTest.LOCAL_DIRECTORY, local)
                        .setUp(table, function);
        Playback playback = second.holdAt(0.5);
        try (Job job = second.start(query, new Recording())) {
            job.awaitHeld(playback);
            File[] tables =
                    local.toFile().listFiles()[0].listFiles((any, name) -> name.endsWith(".sst"));
            File view = Collections.max(List.of(tables), Comparator.comparingLong(File::length));
            try (RandomAccessFile file = new RandomAccessFile(view, "rw")) {
                file.seek(file.length() / 2);
                file.write(new byte[100]);
            }
            playback.release();

            assertThat(job.awaitFailure().map(Text::rootCause))
                    .get(STRING)
                    .contains(view.getName());
        }
    }

    /** However slow the machine is, the second row comes after the first has expired. */
    @ParameterizedTest
    @ValueSource(strings = {"MAX(name)", "LISTAGG(DISTINCT name)", "LISTAGG(DISTINCT name, '|')"})
    void anExpiredGroupBeginsAgain(String aggregate) throws Exception {
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            Session session =
                    new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                            .set("table.exec.state.ttl", "1 ms")
                            .setUp(
                                    """
                                    CREATE TABLE t (name STRING) WITH ('connector' = 'inline',
                                      'rows' = '{"name": "a"}\n{"name": "a"}')""");
            Playback playback = session.holdAt(0.5);
            Recording sink = new Recording();
            try (Job job = session.start("SELECT " + aggregate + " FROM t", sink)) {
                job.await("the first result", () -> sink.changes().size() == 1);
                // A checkpoint's barrier follows the row, and so the write of its state.
                job.awaitHeld(playback);
                job.checkpoint();
                long written = System.currentTimeMillis();
                job.await("the state expired", () -> System.currentTimeMillis() > written);
                playback.release();
                job.awaitEnd();
            }
            assertThat(Text.changes(sink)).containsExactly("+I ('a')", "+I ('a')");
        }
    }

    private static Run run(Session session, Logged function) throws Exception {
        CALLS.clear();
        session.tables().getConfig().addJobParameter("greeting", "hello");
        Recording sink = new Recording();
        session.tables()
                .from("sales")
                .groupBy($("k").mod(2).as("parity"))
                .select($("parity"), call(function, $("id"), $("v")))
                .executeInsert(sink.descriptor());
        try (Job job = Job.justSubmitted().assertRunsOn(session.engine())) {
            Throwable cause = job.awaitFailure().orElse(null);
            while (cause != null && cause.getCause() != null) {
                cause = cause.getCause();
            }
            String failure = cause == null ? null : cause.getClass().getSimpleName();
            return new Run(Text.changes(sink), List.copyOf(CALLS), failure);
        }
    }

    public static class Seen {
        public MapView<String, Integer> ids = new MapView<>();
        public int count;
    }

    /** Has fields, so Flink cannot write it into a compiled plan. */
    public static class Logged extends AggregateFunction<Integer, Seen> {
        private final int badId;
        private final boolean hashesInOrder;

        Logged(int badId, boolean hashesInOrder) {
            this.badId = badId;
            this.hashesInOrder = hashesInOrder;
        }

        @Override
        public void open(FunctionContext context) {
            context.getMetricGroup().counter("calls");
            CALLS.add("open " + context.getJobParameter("greeting", null));
        }

        @Override
        public Seen createAccumulator() {
            CALLS.add("create");
            return new Seen();
        }

        public void accumulate(Seen seen, Integer id, Long value) throws Exception {
            CALLS.add("accumulate " + id);
            if (id == badId) {
                throw new ArithmeticException("a bad row");
            }
            String name = String.valueOf(value);
            seen.count += seen.ids.contains(name) && seen.ids.get(name) == null ? 1000 : 1;
            seen.ids.put(name, id % 3 == 0 ? null : id);
            if (hashesInOrder && id % 50 == 0) {
                for (Map.Entry<String, Integer> entry : seen.ids.entries()) {
                    seen.count = 31 * seen.count + Objects.hash(entry.getKey(), entry.getValue());
                }
            }
        }

        @Override
        public Integer getValue(Seen seen) {
            CALLS.add("getValue " + seen.count);
            return seen.count;
        }

        @Override
        public void close() {
            CALLS.add("close");
        }
    }

    /** Counts distinct values, and takes any trouble with its view for a value it has seen. */
    public static class Careless extends AggregateFunction<Integer, Seen> {
        @Override
        public Seen createAccumulator() {
            return new Seen();
        }

        public void accumulate(Seen seen, Integer id) {
            try {
                if (!seen.ids.contains(id.toString())) {
                    seen.ids.put(id.toString(), id);
                    seen.count++;
                }
            } catch (Exception swallowed) {
                // The mistake that is tested.
            }
        }

        @Override
        public Integer getValue(Seen seen) {
            return seen.count;
        }
    }

    /** Keeps a view beyond the call that it was given in. */
    public static class Leaky extends Logged {
        private transient MapView<String, Integer> kept;

        Leaky() {
            super(-1, false);
        }

        @Override
        public Integer getValue(Seen seen) {
            kept = seen.ids;
            return seen.count;
        }

        @Override
        public void close() {
            CALLS.clear();
            try {
                kept.put("late", 1);
            } catch (Exception e) {
                CALLS.add(e.getClass().getSimpleName());
            }
        }
    }
}
