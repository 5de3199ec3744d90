package millrace.lab.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import millrace.lab.data.Column;
import millrace.lab.data.Forms;
import millrace.lab.engine.Calc;
import millrace.lab.engine.NativeCalc;
import millrace.lab.engine.StockCalc;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.operator.DetachedOperator;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;

/** One query's operators in both engines. They get the same rows, batch after batch. */
final class Trial implements AutoCloseable {
    private static final int MAX_ROW_BYTES = 1 << 20;

    /** Each failure costs a new native operator. */
    private static final int MAX_FAILURES_PER_BATCH = 8;

    /**
     * A batch ends before the row that takes Flink beyond this, as a pattern that backtracks does.
     */
    private static final long MAX_BATCH_NANOS = 150_000_000;

    /** Enough to see both orders of two entries that are placed at random. */
    private static final int ORDER_TRIES = 40;

    private final Judge judge;
    private final Query query;
    private final List<Column> columns;
    private final boolean varies;
    private final boolean hashesByIdentity;
    private final RowType output;
    private final StockCalc stock;
    private final List<Outcome> emitted = new ArrayList<>();

    private RowDataSerializer serializer;
    private HalfPairs halfPairs;
    private NativeCalc ours;
    private Outcome refusal;
    private DetachedOperator operator;
    private long rowsGivenToJvm;
    private boolean anyFailed;

    Trial(Judge judge, Query query, Calc calc) throws Unjudgeable {
        this.judge = judge;
        this.query = query;
        columns = query.columns();
        varies = query.varies();
        hashesByIdentity = KnownDifferences.hashesByIdentity(calc);
        if (judge.watchdog.runStock(() -> KnownDifferences.readsStrayBytes(calc))) {
            throw new Unjudgeable(new IllegalStateException("A cast may read stray bytes."));
        }
        output = judge.watchdog.runStock(calc::output);
        stock = judge.watchdog.runStock(() -> judge.session.stock(calc, this::collect));
        try {
            ours = judge.planOurs.apply(judge.session, calc);
        } catch (RuntimeException e) {
            refusal = Outcome.of(e);
        }
    }

    List<String> jvmExpressions() {
        return ours == null ? List.of() : ours.jvmExpressions();
    }

    /** Whether kernels have left rows to the JVM, although none has failed yet. */
    boolean defersGoodRows() {
        return rowsGivenToJvm > 0 && !anyFailed && jvmExpressions().isEmpty();
    }

    /**
     * Rows that show a known difference are left out. Finding them is costly, and so comes last.
     */
    Optional<Difference> compare(List<Object[]> rows) throws Unjudgeable {
        Optional<Difference> difference = compareAll(rows);
        if (difference.isEmpty() || refusal != null) {
            return difference;
        }
        if (halfPairs == null) {
            halfPairs = judge.watchdog.runStock(() -> new HalfPairs(judge.session, query));
        }
        List<Object[]> others =
                judge.watchdog.runBriefly(
                        () -> halfPairs.without(rows).stream().filter(this::hasOneAnswer).toList());
        return others.size() == rows.size() ? difference : compareAll(others);
    }

    /**
     * A job ends at its first failure. So after each, a new native operator takes the rows behind
     * it, and at last one takes all the rows that do not fail.
     */
    private Optional<Difference> compareAll(List<Object[]> rows) throws Unjudgeable {
        if (refusal != null) {
            return Optional.of(
                    new Difference("refused", "plans it", refusal.describe(false), rows));
        }
        List<Outcome> expected = judge.watchdog.runBriefly(() -> runStock(rows));
        List<Integer> all = IntStream.range(0, expected.size()).boxed().toList();
        List<Integer> failing = all.stream().filter(i -> failed(expected.get(i))).toList();
        anyFailed |= !failing.isEmpty();
        int from = 0;
        for (int failure : failing.subList(0, Math.min(failing.size(), MAX_FAILURES_PER_BATCH))) {
            Optional<Difference> difference = check(all.subList(from, all.size()), rows, expected);
            if (difference.isPresent()) {
                return difference;
            }
            from = failure + 1;
        }
        List<Integer> good = all.stream().filter(i -> !failed(expected.get(i))).toList();
        return good.isEmpty() ? Optional.empty() : check(good, rows, expected);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(operator);
        operator = null;
    }

    private boolean hasOneAnswer(Object[] row) {
        if (!hashesByIdentity) {
            return true;
        }
        List<Outcome> tries = runStock(Collections.nCopies(ORDER_TRIES, row));
        return tries.stream()
                        .map(outcome -> outcome == null ? "" : outcome.seen())
                        .distinct()
                        .count()
                == 1;
    }

    private static boolean failed(Outcome outcome) {
        return outcome != null && outcome.failed();
    }

    /** Null for a row that is filtered out. */
    private List<Outcome> runStock(List<Object[]> rows) {
        List<Outcome> outcomes = new ArrayList<>();
        serializer = new RowDataSerializer(output);
        long deadline = judge.watchdog.cpuNanos() + MAX_BATCH_NANOS;
        for (Object[] values : rows) {
            RowData row = Forms.row(outcomes.size(), values, columns);
            emitted.clear();
            try {
                stock.process(row);
            } catch (Exception | AssertionError e) {
                emitted.add(Outcome.of(e));
            }
            if (judge.watchdog.cpuNanos() > deadline) {
                break;
            }
            Outcome outcome = emitted.isEmpty() ? null : emitted.get(0);
            if (outcome != null
                    && (outcome.failure() instanceof VirtualMachineError
                            || outcome.bytes().length > MAX_ROW_BYTES)) {
                throw new IllegalStateException("A result is too large.");
            }
            outcomes.add(outcome);
        }
        return outcomes;
    }

    private Optional<Difference> check(
            List<Integer> batch, List<Object[]> rows, List<Outcome> outcomes) {
        List<Outcome> expected =
                batch.stream().map(outcomes::get).filter(Objects::nonNull).toList();
        runOurs(batch.stream().map(i -> Forms.row(i, rows.get(i), columns)).toList());
        for (int i = 0; i < Math.max(expected.size(), emitted.size()); i++) {
            Outcome wanted = i < expected.size() ? expected.get(i) : null;
            Outcome actual = i < emitted.size() ? emitted.get(i) : null;
            if (wanted == null || actual == null || !wanted.matches(actual)) {
                return Optional.of(
                        Difference.between(wanted, actual, batch.stream().map(rows::get).toList()));
            }
            if (wanted.failed()) {
                break;
            }
        }
        return Optional.empty();
    }

    private void runOurs(List<RowData> rows) {
        emitted.clear();
        serializer = new RowDataSerializer(output);
        try (BatchBuilder input = ours.toColumns(rows)) {
            if (operator == null) {
                operator = ours.newOperator();
                operator.open(this::collect);
            }
            operator.process(input.build());
            rowsGivenToJvm = operator.rowsGivenToJvm();
        } catch (Exception | AssertionError | VirtualMachineError e) {
            emitted.add(Outcome.of(e));
            close();
        }
    }

    private void collect(BatchRef batch) {
        BatchRows rows = new BatchRows(output);
        rows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            collect(rows.view(row));
        }
        rows.release();
    }

    private void collect(RowData row) {
        emitted.add(varies ? Outcome.ofNulls(row, output) : Outcome.of(row, output, serializer));
    }
}
