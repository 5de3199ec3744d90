package millrace.runtime.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import millrace.runtime.NativeErrors;
import millrace.runtime.aggregate.JvmAggregates;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.functions.JvmFacts;
import millrace.runtime.functions.JvmMath;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * A C++ Operator (operators/operator.h) as a Java object: the calls into it, and its calls back.
 *
 * <p>No exception passes through native frames. A callback keeps what it caught and reports
 * failure; C++ unwinds; the call that started it all then throws what was kept.
 */
final class NativeOperator implements AutoCloseable {
    interface Output {
        void emit(BatchRef batch);

        void emitWatermark(long time);

        void emitIdleness(boolean idle);
    }

    static final long NEVER = Long.MAX_VALUE;

    private static final String ASCII_LETTERS = "abcdefghijklmnopqrstuvwxyz";

    private final BooleanSupplier cancelled;
    private final ActivityClock activityClock;
    private final List<JvmCall> jvmCalls = new ArrayList<>();
    private final JvmAggregates aggregates;
    private final JvmTableFunction tableFunction;
    private final OperatorMetrics metrics;
    private final Counter jvmCallNanos;

    private long handle;
    private boolean holdsBundles;
    private Output output;
    private Consumer<BatchRef> receiver;
    private long nextClockTime = NEVER;
    private long rowsGivenToJvm;
    private Throwable kept;

    /** In a call, or after one that threw. */
    private boolean unusable;

    NativeOperator(
            OperatorSpec spec,
            RuntimeContext context,
            TaskIOMetricGroup taskMetrics,
            BooleanSupplier cancelled) {
        this.cancelled = cancelled;
        metrics = new OperatorMetrics(context.getMetricGroup(), spec.hasWindowMetrics);
        jvmCallNanos = WorkMetrics.groupOf(context.getMetricGroup()).counter("jvmCallNanos");
        activityClock = new ActivityClock(taskMetrics);
        tableFunction =
                spec.jvmTableFunction == null
                        ? null
                        : new JvmTableFunction(spec.jvmTableFunction, context, spec.batchSize);
        spec.jvmCalls.forEach(call -> jvmCalls.add(new JvmCall(call, context)));
        aggregates = spec.jvmAggregates == null ? null : spec.jvmAggregates.create(context);
        // Deliberately in the default locale, which Flink's UPPER and LOWER use.
        String upper = ASCII_LETTERS.toUpperCase();
        boolean plainCase =
                upper.chars().allMatch(c -> c < 0x80) && upper.toLowerCase().equals(ASCII_LETTERS);
        handle = create(spec.nodeJson.getBytes(UTF_8), Runtime.version().feature(), plainCase);
    }

    /** Returns the handle of the operator's StateStore, which lives as long as it does. */
    long createState(KeyGroupRange range, int maxParallelism) {
        return createState(
                handle, range.getStartKeyGroup(), range.getEndKeyGroup(), maxParallelism);
    }

    void open(Output output, long restoredWatermark) throws Exception {
        this.output = output;
        receiver = output::emit;
        for (JvmCall call : jvmCalls) {
            call.open();
        }
        if (aggregates != null) {
            aggregates.open();
        }
        if (tableFunction != null) {
            tableFunction.open();
        }
        metrics.advanceWatermark(restoredWatermark);
        call(operator -> open(operator, restoredWatermark));
        holdsBundles = holdsBundles(handle);
    }

    void process(int input, BatchRef batch) throws Exception {
        call(operator -> process(operator, input, batch.address()));
    }

    void advanceWatermark(long time) throws Exception {
        metrics.advanceWatermark(time);
        call(operator -> advanceWatermark(operator, time));
    }

    /** Whether it is one of those that mini-batch makes hold rows back. */
    boolean holdsBundles() {
        return holdsBundles;
    }

    void endBundle() throws Exception {
        call(this::endBundle);
    }

    /** As JSON: see operators/gauges.h. Requires: it is usable. */
    byte[] readGauges() {
        return readGauges(handle);
    }

    void changeIdleness(boolean idle) throws Exception {
        call(operator -> changeIdleness(operator, idle));
    }

    void advanceClock(long time) throws Exception {
        call(operator -> advanceClock(operator, time));
    }

    void prepareSnapshot() throws Exception {
        call(this::prepareSnapshot);
    }

    /** For an operator that then emits its state, and no results. */
    void prepareSnapshot(Consumer<BatchRef> state) throws Exception {
        receiver = state;
        prepareSnapshot();
        receiver = output::emit;
    }

    void finish() throws Exception {
        call(this::finish);
    }

    /** When {@link #advanceClock} is due, or {@link #NEVER}. */
    long nextClockTime() {
        return nextClockTime;
    }

    /** Summed over all calls of Flink's code for expressions. */
    long rowsGivenToJvm() {
        return rowsGivenToJvm;
    }

    boolean isUsable() {
        return !unusable && handle != 0;
    }

    @Override
    public void close() throws Exception {
        destroy(handle);
        handle = 0;
        activityClock.close();
        List<AutoCloseable> calls = new ArrayList<>();
        jvmCalls.forEach(call -> calls.add(call::close));
        calls.add(aggregates);
        calls.add(tableFunction);
        IOUtils.closeAll(calls);
    }

    private void call(LongUnaryOperator method) throws Exception {
        if (!isUsable()) {
            throw new IllegalStateException("The native operator has failed or ended.", kept);
        }
        unusable = true;
        try {
            nextClockTime = method.applyAsLong(handle);
        } catch (NativeErrors.CallbackFailed e) {
            ExceptionUtils.rethrowException(kept);
        }
        unusable = false;
    }

    // Called by jni/operator_jni.cc. Each returns false, 0 or null if it failed.

    private boolean onEmit(long batch) {
        return attempt(() -> receiver.accept(new BatchRef(batch)));
    }

    private boolean onWatermark(long time) {
        return attempt(() -> output.emitWatermark(time));
    }

    private boolean onIdleness(boolean idle) {
        return attempt(() -> output.emitIdleness(idle));
    }

    private boolean onCount(byte[] utf8Name, long amount) {
        String name = new String(utf8Name, UTF_8);
        return attempt(() -> metrics.count(name, amount));
    }

    private boolean onCheckCancelled() {
        return attempt(
                () -> {
                    if (cancelled.getAsBoolean()) {
                        throw new CancelTaskException();
                    }
                    if (Thread.interrupted()) {
                        throw new InterruptedException();
                    }
                });
    }

    private long onActivityTime() {
        try {
            return activityClock.millis();
        } catch (Throwable failure) {
            keep(failure);
            return 0;
        }
    }

    private long onJvmCall(int index, long arguments) {
        long start = System.nanoTime();
        try {
            BatchRef batch = new BatchRef(arguments);
            rowsGivenToJvm += batch.size();
            return jvmCalls.get(index).evaluate(batch, this::keep).address();
        } catch (Throwable failure) {
            keep(failure);
            return 0;
        } finally {
            jvmCallNanos.inc(System.nanoTime() - start);
        }
    }

    private byte[] onQuestion(byte[] topic, byte[] subject) {
        try {
            return JvmFacts.answer(new String(topic, UTF_8), new String(subject, UTF_8));
        } catch (Throwable failure) {
            keep(failure);
            return null;
        }
    }

    private boolean onMath(int function, long values, long others, int count) {
        return attempt(() -> JvmMath.apply(function, values, others, count));
    }

    private int onAggregate(long rows, long states) {
        long start = System.nanoTime();
        try {
            return aggregates.apply(new BatchRef(rows), states);
        } catch (Throwable failure) {
            keep(failure);
            return 0;
        } finally {
            jvmCallNanos.inc(System.nanoTime() - start);
        }
    }

    private long onAggregatedChanges() {
        try {
            return aggregates.changes().address();
        } catch (Throwable failure) {
            keep(failure);
            return 0;
        }
    }

    /** Returns -1 if it failed other than in the function. */
    private int onTableFunction(long arguments, long delivery) {
        try {
            return tableFunction.call(arguments, delivery, this::keep);
        } catch (Throwable failure) {
            keep(failure);
            return -1;
        }
    }

    private boolean attempt(ThrowingRunnable<Exception> callback) {
        try {
            callback.run();
            return true;
        } catch (Throwable failure) {
            keep(failure);
            return false;
        }
    }

    private void keep(Throwable failure) {
        kept = failure;
    }

    private native long create(byte[] node, int jvmVersion, boolean plainAsciiCase);

    private static native long createState(
            long handle, int firstKeyGroup, int lastKeyGroup, int maxParallelism);

    private native boolean holdsBundles(long handle);

    private native byte[] readGauges(long handle);

    private static native void destroy(long handle);

    // Each of these returns the next clock time.

    private native long open(long handle, long watermark);

    private native long process(long handle, int input, long batch);

    private native long advanceWatermark(long handle, long time);

    private native long endBundle(long handle);

    private native long changeIdleness(long handle, boolean idle);

    private native long advanceClock(long handle, long time);

    private native long prepareSnapshot(long handle);

    private native long finish(long handle);
}
