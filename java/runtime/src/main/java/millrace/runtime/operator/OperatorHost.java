package millrace.runtime.operator;

import java.io.Closeable;
import java.util.concurrent.ScheduledFuture;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.runtime.generated.CompileUtils;
import org.apache.flink.util.IOUtils;

/**
 * The Flink operator around every native one. Its inputs take batches and rows alike. Rows that it
 * holds are passed on before anything else happens, so nothing overtakes them.
 */
class OperatorHost extends AbstractStreamOperator<Object>
        implements OneInputStreamOperator<Object, Object>,
                TwoInputStreamOperator<Object, Object, Object> {
    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 200;

    /**
     * Flink's joins compile code when they open and at their first record. Meanwhile records arrive
     * on all inputs, which then take turns, the left one first. Without like pauses, a short input
     * would often be read before all others.
     */
    private static final long OPENING_PAUSE_MILLIS = 100;

    private static final long FIRST_RECORD_PAUSE_MILLIS = 50;

    private final OperatorSpec spec;
    private final transient OutputRouter router;
    private final transient WorkMetrics work;
    private final transient RowBuffer rows;
    private final transient Counter rowsIn;
    private final transient Closeable failureHook = this::passOnRowsIfFailing;

    private transient NativeOperator operator;
    private transient OperatorGauges gauges;
    private transient TaskMemory memory;
    private transient HostedState state;
    private transient BufferedRows bufferedRows;
    private transient Thread taskThread;
    private transient boolean awaitsOtherInputs;
    private transient boolean barrierIsLeaving;
    private transient ScheduledFuture<?> timer;
    private transient long timerTime = NativeOperator.NEVER;

    OperatorHost(StreamOperatorParameters<Object> parameters, OperatorSpec spec, OutputSpec out) {
        setProcessingTimeService(parameters.getProcessingTimeService());
        setup(parameters.getContainingTask(), parameters.getStreamConfig(), parameters.getOutput());
        this.spec = spec;
        awaitsOtherInputs = spec.inputs.size() > 1;
        router = new OutputRouter(out, this, output);
        if (awaitsOtherInputs) {
            output = StatusDetour.around(output, this::processWatermarkStatus);
        }
        work = new WorkMetrics(getMetricGroup());
        rows = new RowBuffer(spec, parameters.getProcessingTimeService(), this::process, work);
        rowsIn = getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        operator =
                new NativeOperator(
                        spec,
                        getRuntimeContext(),
                        getContainingTask().getEnvironment().getMetricGroup().getIOMetricGroup(),
                        getContainingTask()::isCanceled);
        memory = new TaskMemory(this);
        if (spec.state == OperatorSpec.State.BUFFERED_ROWS) {
            bufferedRows = new BufferedRows(spec.inputs.get(0).type, context);
        } else if (spec.state != OperatorSpec.State.NONE) {
            state = new HostedState();
            state.open(operator, spec.stateTypes, memory, this);
        }
        if (spec.state == OperatorSpec.State.KEYED_AND_WATERMARK) {
            state.keepWatermark(context);
        }
    }

    @Override
    public void open() throws Exception {
        super.open();
        spec.fixedGauges.forEach((name, value) -> getMetricGroup().gauge(name, () -> value));
        router.gatherRows(spec.batchSize, getProcessingTimeService());
        router.open();
        operator.open(router, state == null ? Long.MIN_VALUE : state.watermark());
        if (spec.followsFirstWatermark) {
            processWatermark2(Watermark.MAX_WATERMARK);
        }
        if (bufferedRows != null) {
            bufferedRows.restore(operator);
        }
        setTimer();
        gauges = new OperatorGauges(operator, getMetricGroup());
        if (state != null || !gauges.isEmpty()) {
            getProcessingTimeService()
                    .scheduleWithFixedDelay(this::onTick, TICK_MILLIS, TICK_MILLIS);
        }
        if (awaitsOtherInputs) {
            Thread.sleep(OPENING_PAUSE_MILLIS);
        }
        taskThread = Thread.currentThread();
        getContainingTask().getCancelables().registerCloseable(failureHook);
    }

    @Override
    public void processElement(StreamRecord<Object> record) throws Exception {
        receive(0, record);
    }

    @Override
    public void processElement1(StreamRecord<Object> record) throws Exception {
        receive(0, record);
    }

    @Override
    public void processElement2(StreamRecord<Object> record) throws Exception {
        receive(1, record);
    }

    final void receive(int input, StreamRecord<Object> record) throws Exception {
        if (awaitsOtherInputs) {
            awaitsOtherInputs = false;
            Thread.sleep(FIRST_RECORD_PAUSE_MILLIS);
        }
        if (record.getValue() instanceof BatchRef) {
            BatchRef batch = (BatchRef) record.getValue();
            rowsIn.inc(batch.size() - 1); // Flink has counted one.
            rows.flush();
            process(input, batch);
        } else {
            rows.add(input, record);
        }
        // A sink that waits before a barrier runs the task's mail, which can bring rows here.
        if (barrierIsLeaving) {
            rows.flush();
            router.flush();
        }
    }

    private void process(int input, BatchRef batch) throws Exception {
        work.batchSize.update(batch.size());
        operator.process(input, batch);
        setTimer();
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        rows.flush();
        if (state != null) {
            state.advanceWatermark(mark.getTimestamp());
        }
        operator.advanceWatermark(mark.getTimestamp());
        setTimer();
    }

    @Override
    public void processWatermark1(Watermark mark) throws Exception {
        endBundle();
        super.processWatermark1(mark);
    }

    @Override
    public void processWatermark2(Watermark mark) throws Exception {
        endBundle();
        super.processWatermark2(mark);
    }

    /** An input's watermark does so even if the other input holds the operator's back. */
    private void endBundle() throws Exception {
        if (operator.holdsBundles()) {
            rows.flush();
            operator.endBundle();
        }
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        rows.flush();
        operator.changeIdleness(status.isIdle());
        setTimer();
    }

    /** Keeps one Flink timer, at or before the time that the operator asks for. */
    private void setTimer() {
        if (operator.nextClockTime() < timerTime) {
            if (timer != null) {
                timer.cancel(false);
            }
            timerTime = operator.nextClockTime();
            timer = getProcessingTimeService().registerTimer(timerTime, this::onTimer);
        }
    }

    private void onTimer(long time) throws Exception {
        rows.flush();
        if (time == timerTime) {
            timerTime = NativeOperator.NEVER;
        }
        if (operator.nextClockTime() <= time) {
            operator.advanceClock(time);
        }
        setTimer();
    }

    private void onTick(long time) throws Exception {
        if (!operator.isUsable()) {
            return;
        }
        gauges.update();
        if (state != null) {
            state.storage().tick();
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        rows.flush();
        if (bufferedRows == null) {
            operator.prepareSnapshot();
        } else {
            bufferedRows.save(operator);
        }
        router.flush();
        barrierIsLeaving = true;
        setTimer();
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long id, long time, CheckpointOptions options, CheckpointStreamFactory streams)
            throws Exception {
        barrierIsLeaving = false;
        if (state == null) {
            return super.snapshotState(id, time, options, streams);
        }
        state.beforeSnapshot();
        OperatorSnapshotFutures futures = super.snapshotState(id, time, options, streams);
        state.snapshot(futures, id, options, streams);
        return futures;
    }

    @Override
    public void notifyCheckpointComplete(long id) throws Exception {
        super.notifyCheckpointComplete(id);
        if (state != null) {
            state.snapshots().onCompleted(id);
        }
    }

    @Override
    public void notifyCheckpointAborted(long id) throws Exception {
        super.notifyCheckpointAborted(id);
        if (state != null) {
            state.snapshots().onAborted(id);
        }
    }

    @Override
    public void finish() throws Exception {
        rows.flush();
        operator.finish();
        router.flush();
        gauges.update();
        if (state != null) {
            state.storage().updateGauges();
        }
    }

    /**
     * When a source throws, Flink has already taken its earlier rows down the chain, so we must
     * too. A failing task closes its cancelables just before its operators. What a failing task has
     * for the network is lost in Flink as well, and sending it could block for ever.
     */
    private void passOnRowsIfFailing() {
        if (Thread.currentThread() == taskThread
                && getContainingTask().isFailing()
                && getContainingTask().getEnvironment().getAllWriters().length == 0
                && operator.isUsable()) {
            try {
                rows.flush();
            } catch (Exception e) {
                LOG.warn("The last rows before the task's failure failed too.", e);
            }
        }
    }

    @Override
    public void close() throws Exception {
        getContainingTask().getCancelables().unregisterCloseable(failureHook);
        // If two subtasks compiled one class at once, Flink's cache holds it, and with it the job's
        // class loader, until its next clean-up.
        CompileUtils.cleanUp();
        IOUtils.closeAll(operator, state, rows, router, memory, super::close);
    }
}
