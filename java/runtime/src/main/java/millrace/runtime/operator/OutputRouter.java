package millrace.runtime.operator;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchScatter;
import millrace.runtime.edge.BatchSplitter;
import millrace.runtime.edge.NetworkWriters;
import millrace.runtime.edge.RowFailures;
import millrace.runtime.edge.SinkExchange;
import millrace.runtime.lines.Checkpointing;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ExceptionInChainedOperatorException;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.OutputTag;

/**
 * Hands each batch to all of an operator's consumers, in the form that each takes: a pointer down a
 * chain, parts over the network, or rows. Chains, channels and checkpoint options are read when the
 * task starts, because the scheduler and the program may change them after planning.
 */
final class OutputRouter implements NativeOperator.Output, AutoCloseable {
    private interface Edge {
        /** Returns how many records it has added to the task's count. */
        int send(BatchRef batch);
    }

    /**
     * A task takes records from its inputs by turns. So that short inputs interleave as on Flink,
     * so many of a racing edge's first rows are a record each.
     */
    private static final int ROWS_IN_TURN = 32;

    private final OutputSpec spec;
    private final Output<StreamRecord<Object>> output;
    private final Environment environment;
    private final List<NonChainedOutput> networkOutputs;
    private final Counter operatorRowsOut;
    private final Counter taskRowsOut;
    private final Counter rowEdgeOut;
    private final Counter rowEdgeOutNanos;

    private final List<Edge> edges = new ArrayList<>();
    private final List<FrameSender> senders = new ArrayList<>();
    private final List<BatchScatter> scatters = new ArrayList<>();
    private final StreamRecord<Object> record = new StreamRecord<>(null);

    private FlushTimer timer;
    private int batchSize = BatchRef.MAX_ROWS;

    OutputRouter(
            OutputSpec spec, AbstractStreamOperator<?> host, Output<StreamRecord<Object>> output) {
        this.spec = spec;
        this.output = output;
        environment = host.getContainingTask().getEnvironment();
        networkOutputs =
                host.getOperatorConfig()
                        .getOperatorNonChainedOutputs(host.getUserCodeClassloader());
        operatorRowsOut = host.getMetricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        taskRowsOut = environment.getMetricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        rowEdgeOut = WorkMetrics.groupOf(host.getMetricGroup()).counter("rowEdgeOut");
        rowEdgeOutNanos = WorkMetrics.groupOf(host.getMetricGroup()).counter("rowEdgeOutNanos");
    }

    /**
     * Lets the network edges gather rows. Call it before {@link #open}, and {@link #flush} before
     * each barrier and at the end.
     */
    void gatherRows(int batchSize, ProcessingTimeService clock) {
        this.batchSize = batchSize;
        timer = new FlushTimer(clock, this::flush);
    }

    void open() {
        spec.routes.forEach(route -> edges.add(nativeEdge(route)));
        if (spec.rows != OutputSpec.Rows.NONE) {
            // Without object reuse, Flink itself copies each row for a chained consumer.
            boolean copies =
                    spec.rows == OutputSpec.Rows.DECODED
                            || (spec.rows == OutputSpec.Rows.OWN_OBJECTS
                                    && environment.getExecutionConfig().isObjectReuseEnabled());
            edges.add(rowEdge(null, copies));
        }
    }

    /** Flink counts records; its counters are put right so that they count rows, each once. */
    @Override
    public void emit(BatchRef batch) {
        long rowsOut = operatorRowsOut.getCount() + batch.size();
        int networkRecords = 0;
        for (Edge edge : edges) {
            networkRecords += edge.send(batch);
        }
        operatorRowsOut.inc(rowsOut - operatorRowsOut.getCount());
        if (!networkOutputs.isEmpty()) {
            taskRowsOut.inc(batch.size() - networkRecords);
        }
    }

    /** Sends the rows that the network edges have gathered. */
    void flush() {
        senders.forEach(FrameSender::release);
    }

    @Override
    public void emitWatermark(long time) {
        flush();
        output.emitWatermark(new Watermark(time));
    }

    @Override
    public void emitIdleness(boolean idle) {
        flush();
        output.emitWatermarkStatus(idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
    }

    @Override
    public void close() {
        senders.forEach(FrameSender::close);
        scatters.forEach(BatchScatter::close);
    }

    private Edge nativeEdge(OutputSpec.Route route) {
        Optional<ResultPartitionWriter> network = writer(route.tag);
        if (network.isEmpty()) {
            return batch -> {
                output.collect(route.tag, new StreamRecord<>(batch));
                return 0;
            };
        }
        // An unaligned checkpoint holds records in flight, and a rescale reroutes them one by one.
        if (Checkpointing.isUnaligned(environment.getJobConfiguration())) {
            return rowEdge(route.tag, false);
        }
        if (route.exchange != null && network.get().getNumberOfSubpartitions() > 1) {
            return sinkEdge(route, network.get());
        }
        return frameEdge(route, network.get());
    }

    private Edge frameEdge(OutputSpec.Route route, ResultPartitionWriter network) {
        int channels = route.hashKeys == null ? 1 : network.getNumberOfSubpartitions();
        BatchSplitter splitter =
                route.hashKeys == null
                        ? new BatchSplitter(spec.type, batchSize)
                        : new BatchSplitter(
                                spec.type,
                                route.hashKeys,
                                network.getNumTargetKeyGroups(),
                                channels,
                                batchSize);
        if (route.races) {
            splitter.sendSingly(ROWS_IN_TURN);
        }
        long timeout = networkOutputs(route.tag).findFirst().orElseThrow().getBufferTimeout();
        long holdMillis = timer == null ? 0 : FrameSender.holdMillis(timeout);
        FrameSender sender =
                new FrameSender(
                        splitter,
                        channels,
                        batchSize,
                        holdMillis,
                        part -> sendUncounted(route.tag, part));
        senders.add(sender);
        return batch -> {
            sender.send(batch);
            if (sender.holdsRows() && !timer.isSet()) {
                timer.set(holdMillis);
            }
            return 0;
        };
    }

    /** A frame's rows are counted by {@link #emit}, which may have returned long ago. */
    private void sendUncounted(OutputTag<Object> tag, BatchRef frame) {
        long rowsOut = operatorRowsOut.getCount();
        output.collect(tag, new StreamRecord<>(frame));
        operatorRowsOut.inc(rowsOut - operatorRowsOut.getCount());
        taskRowsOut.dec();
    }

    private Edge sinkEdge(OutputSpec.Route route, ResultPartitionWriter network) {
        int count = network.getNumberOfSubpartitions();
        SinkExchange.Router router = route.exchange.open(count, network.getNumTargetKeyGroups());
        BatchScatter scatter = new BatchScatter(spec.type, count);
        scatters.add(scatter);
        int[] channels = new int[BatchRef.MAX_ROWS];
        return batch -> {
            router.route(batch, channels);
            return scatter.split(
                    batch, channels, part -> output.collect(route.tag, new StreamRecord<>(part)));
        };
    }

    /** A null tag stands for the main output. */
    private Edge rowEdge(OutputTag<Object> tag, boolean copies) {
        BatchRows rows =
                new BatchRows(spec.type, tag == null && spec.rows == OutputSpec.Rows.DECODED);
        boolean reachesNetwork = writer(tag).isPresent();
        return batch -> {
            long start = System.nanoTime();
            rows.pointTo(batch);
            try {
                for (int row = 0; row < batch.size(); row++) {
                    rows.stamp(row, record.replace(copies ? rows.copy(row) : rows.view(row)));
                    if (tag == null) {
                        emitRow(record);
                    } else {
                        output.collect(tag, record);
                    }
                }
            } finally {
                rows.release();
            }
            rowEdgeOut.inc(batch.size());
            rowEdgeOutNanos.inc(System.nanoTime() - start);
            return reachesNetwork ? batch.size() : 0;
        };
    }

    /** On the main output, where Flink counts it. */
    void emitRow(StreamRecord<Object> row) {
        Object value = row.getValue(); // A consumer may put another into the record.
        try {
            output.collect(row);
        } catch (ExceptionInChainedOperatorException e) {
            if (!spec.dropsFailingRows || !RowFailures.mayDrop((RowData) value, e)) {
                throw e;
            }
        }
    }

    private Optional<ResultPartitionWriter> writer(OutputTag<?> tag) {
        return networkOutputs(tag)
                .flatMap(edge -> NetworkWriters.of(edge, environment).stream())
                .findFirst();
    }

    private Stream<NonChainedOutput> networkOutputs(OutputTag<?> tag) {
        return networkOutputs.stream().filter(edge -> Objects.equals(edge.getOutputTag(), tag));
    }
}
