package millrace.delta.sink;

import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import millrace.delta.table.DataFiles;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.FileShape;
import millrace.delta.table.TableLocation;
import millrace.delta.table.TableVersion;
import millrace.runtime.NativeLibrary;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Writes a Delta table exactly once. Writers finish their files at each checkpoint, and one
 * committer makes them a version once that is complete.
 *
 * <p>The log itself tells whether restored files are committed: each commit names a writer and its
 * count of checkpoints. A writer takes a new name whenever it starts, so no other job or attempt
 * can pass for it, and it needs no state. Only in batch mode do all attempts share a name, since
 * each writes the same one commit.
 */
public final class DeltaSink
        implements Sink<Object>,
                SupportsCommitter<Written>,
                SupportsPreCommitTopology<Written, Written> {
    private static final long serialVersionUID = 1L;

    private final TableLocation location;
    private final WriteOptions options;

    /** Null unless in batch mode. */
    private final String sharedName;

    /** Of the native library that the job was planned with; null to write by rows. */
    private String buildId;

    public DeltaSink(TableLocation location, WriteOptions options, boolean isBatch) {
        this.location = location;
        this.options = options;
        sharedName = isBatch ? newName() : null;
    }

    private static String newName() {
        return "millrace-" + UUID.randomUUID();
    }

    /** Why C++ cannot write such files, as a phrase for EXPLAIN. */
    public static Optional<String> nativeRefusal(DataFiles files, FileShape shape) {
        return NativeEncoding.spec(files, shape).refusal();
    }

    /** From now on it takes batches too, and encodes in C++. */
    public void encodeNatively() {
        buildId = NativeLibrary.buildId();
    }

    @Override
    public SinkWriter<Object> createWriter(WriterInitContext context) throws IOException {
        DeltaTable table = location.open(context.getUserCodeClassLoader().asClassLoader());
        TableVersion version = table.findLatest().orElseGet(() -> create(table));
        FileShape shape = options.shapeIn(table, version);
        Encoding encoding = encoding(table.files(), shape, context);
        PartitionedFiles files =
                new PartitionedFiles(table.files(), shape, encoding, options, ".parquet");
        return new DeltaWriter(
                sharedName == null ? newName() : sharedName,
                version.layout(),
                options.primaryKey,
                options.upserts() ? new UpsertBuffer(table.files(), shape, files, options) : files,
                context.metricGroup());
    }

    private Encoding encoding(DataFiles files, FileShape shape, WriterInitContext context)
            throws IOException {
        if (buildId == null) {
            return new RowEncoding(files, shape, options.bufferBytes);
        }
        try {
            return new NativeEncoding(files, shape, buildId, context);
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException("The sink got no share of the slot's memory.", e);
        }
    }

    private TableVersion create(DeltaTable table) {
        table.create(options.type, options.partitionColumns, options.tableProperties);
        return table.latest();
    }

    /** The committer's other subtasks get nothing. */
    @Override
    public DataStream<CommittableMessage<Written>> addPreCommitTopology(
            DataStream<CommittableMessage<Written>> written) {
        return written.global();
    }

    /** On the task's thread, whose context has the job's loader. */
    @Override
    public Committer<Written> createCommitter(CommitterInitContext context) throws IOException {
        return new DeltaCommitter(
                location.open(Thread.currentThread().getContextClassLoader()), options);
    }

    @Override
    public SimpleVersionedSerializer<Written> getWriteResultSerializer() {
        return Written.SERIALIZER;
    }

    @Override
    public SimpleVersionedSerializer<Written> getCommittableSerializer() {
        return Written.SERIALIZER;
    }
}
