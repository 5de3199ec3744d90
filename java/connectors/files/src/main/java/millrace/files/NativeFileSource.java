package millrace.files;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Flink's FileSource, with the same enumerator and state, decoding in C++. */
final class NativeFileSource
        implements Source<Object, FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>> {
    private static final long serialVersionUID = 1L;

    private final FileSource<?> stock;
    private final FileFormat format;
    private final SourceColumns columns;
    private final String demand;
    private final int batchSize;
    private final boolean emitBatches;

    NativeFileSource(
            FileSource<?> stock,
            FileFormat format,
            SourceColumns columns,
            String demand,
            int batchSize,
            boolean emitBatches) {
        this.stock = stock;
        this.format = format;
        this.columns = columns;
        this.demand = demand;
        this.batchSize = batchSize;
        this.emitBatches = emitBatches;
    }

    @Override
    public SourceReader<Object, FileSourceSplit> createReader(SourceReaderContext context) {
        FileDecoder decoder = new FileDecoder(format, columns, demand, batchSize);
        try {
            ChunkBulkFormat chunks = new ChunkBulkFormat(decoder, format, columns, emitBatches);
            return new BatchFileReader(context, chunks);
        } catch (RuntimeException | Error e) {
            decoder.close();
            throw e;
        }
    }

    @Override
    public Boundedness getBoundedness() {
        return stock.getBoundedness();
    }

    @Override
    public SplitEnumerator<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>
            createEnumerator(SplitEnumeratorContext<FileSourceSplit> context) {
        return stock.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>
            restoreEnumerator(
                    SplitEnumeratorContext<FileSourceSplit> context,
                    PendingSplitsCheckpoint<FileSourceSplit> checkpoint) {
        return stock.restoreEnumerator(context, checkpoint);
    }

    @Override
    public SimpleVersionedSerializer<FileSourceSplit> getSplitSerializer() {
        return stock.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<PendingSplitsCheckpoint<FileSourceSplit>>
            getEnumeratorCheckpointSerializer() {
        return stock.getEnumeratorCheckpointSerializer();
    }
}
