package millrace.paimon.adapter;

import java.util.List;
import millrace.runtime.NativeLibrary;
import millrace.runtime.connector.Portable;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchSplitter;
import millrace.runtime.edge.NetworkWriters;
import millrace.runtime.edge.RowGroups;
import millrace.runtime.lines.Checkpointing;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.flink.sink.FlinkStreamPartitioner;

/**
 * Stands where Paimon maps Flink's rows to its own, and makes a {@link Parcel} of each batch or
 * row. Before Paimon's partitioner it asks a copy of that for each row's channel, and makes a
 * parcel for each channel.
 */
final class Packer extends AbstractStreamOperator<Parcel>
        implements OneInputStreamOperator<Object, Parcel>, Portable {
    private static final long serialVersionUID = 1L;

    private final RowType type;
    private final String buildId = NativeLibrary.buildId();

    private transient TaskMemory memory;
    private transient Parcel parcel;
    private transient StreamRecord<Parcel> record;
    private transient BatchRows rows;
    private transient Counter rowsIn;
    private transient Counter rowsOut;

    /** Null if the writer is chained. */
    private transient BatchSplitter cutter;

    private transient Counter taskRowsOut;
    private transient boolean unaligned;

    /** Null unless the channel depends on the row. */
    private transient StreamPartitioner<Parcel> partitioner;

    private transient int channels;
    private transient int[] channelOfRow;
    private transient RowGroups groups;

    Packer(RowType type) {
        this.type = type;
    }

    @Override
    public void open() throws Exception {
        NativeLibrary.require(buildId);
        memory = new TaskMemory(this);
        parcel = new Parcel(type.getFieldCount());
        record = new StreamRecord<>(parcel);
        rows = new BatchRows(type);
        rowsIn = getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
        rowsOut = getMetricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        List<NonChainedOutput> network =
                getOperatorConfig().getOperatorNonChainedOutputs(getUserCodeClassloader());
        if (!network.isEmpty()) {
            openNetwork(network.get(0), getContainingTask().getEnvironment());
        }
    }

    @SuppressWarnings("unchecked")
    private void openNetwork(NonChainedOutput edge, Environment environment) {
        cutter = new BatchSplitter(type, BatchRef.MAX_ROWS);
        taskRowsOut = environment.getMetricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        unaligned = Checkpointing.isUnaligned(environment.getJobConfiguration());
        channels = NetworkWriters.of(edge, environment).orElseThrow().getNumberOfSubpartitions();
        if (channels > 1 && edge.getPartitioner() instanceof FlinkStreamPartitioner) {
            partitioner = (StreamPartitioner<Parcel>) edge.getPartitioner();
            partitioner.setup(channels);
            channelOfRow = new int[BatchRef.MAX_ROWS];
            groups = new RowGroups();
        }
    }

    @Override
    public void processElement(StreamRecord<Object> element) {
        if (!(element.getValue() instanceof BatchRef)) {
            parcel.of((RowData) element.getValue());
            output.collect(record);
            return;
        }
        BatchRef batch = (BatchRef) element.getValue();
        rowsIn.inc(batch.size() - 1);
        try {
            // An unaligned checkpoint holds records in flight, which a rescale reroutes one by one.
            if (unaligned) {
                sendRows(batch);
            } else if (partitioner != null) {
                scatter(batch);
            } else if (batch.size() > 0) {
                send(batch);
            }
        } finally {
            rows.release();
        }
    }

    private void sendRows(BatchRef batch) {
        rows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            parcel.of(rows.view(row));
            output.collect(record);
        }
    }

    private void scatter(BatchRef batch) {
        SerializationDelegate<StreamRecord<Parcel>> question = new SerializationDelegate<>(null);
        question.setInstance(record);
        rows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            parcel.of(rows.view(row));
            channelOfRow[row] = partitioner.selectChannel(question);
        }
        groups.forEach(batch, channelOfRow, channels, (channel, group) -> send(group));
    }

    /** Flink counts records; its counters are put right so that they count rows. */
    private void send(BatchRef batch) {
        rows.pointTo(batch);
        int records = 1;
        if (cutter == null) {
            emit(batch);
        } else {
            records = cutter.split(batch, this::emit);
            taskRowsOut.inc(batch.size() - records);
        }
        rowsOut.inc(batch.size() - records);
    }

    private void emit(BatchRef part) {
        parcel.of(part, rows.view(0));
        output.collect(record);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(super::close, cutter, groups, memory);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
