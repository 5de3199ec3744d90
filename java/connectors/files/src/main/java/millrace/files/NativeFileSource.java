package millrace.files;

import millrace.runtime.operator.SourceSpec;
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
    private final SourceSpec spec;

    NativeFileSource(
            FileSource<?> stock, FileFormat format, SourceColumns columns, SourceSpec spec) {
        this.stock = stock;
        this.format = format;
        this.columns = columns;
        this.spec = spec;
    }

    @Override
    public SourceReader<Object, FileSourceSplit> createReader(SourceReaderContext context) {
        FileDecoder decoder = new FileDecoder(format, columns, spec.demand(), spec.batchSize());
        try {
            return new BatchFileReader(
                    context, new ChunkBulkFormat(decoder, format, columns), spec);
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
