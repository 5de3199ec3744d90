package millrace.files;

import millrace.runtime.NativeLibrary;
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

/** Flink's FileSource of JSON lines, with the same enumerator and state, decoding in C++. */
final class JsonFileSource
        implements Source<Object, FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>> {
    private static final long serialVersionUID = 1L;

    private final FileSource<?> stock;
    private final JsonFormat format;
    private final String decoderConfig;
    private final boolean emitBatches;
    private final String buildId = NativeLibrary.buildId();

    JsonFileSource(
            FileSource<?> stock, JsonFormat format, String decoderConfig, boolean emitBatches) {
        this.stock = stock;
        this.format = format;
        this.decoderConfig = decoderConfig;
        this.emitBatches = emitBatches;
    }

    @Override
    public SourceReader<Object, FileSourceSplit> createReader(SourceReaderContext context) {
        NativeLibrary.require(buildId);
        JsonLinesDecoder decoder = new JsonLinesDecoder(decoderConfig);
        try {
            return new BatchFileReader(
                    context, new JsonBulkFormat(decoder, format, emitBatches), decoder);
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
