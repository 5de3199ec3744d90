package millrace.files;

import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.connector.file.src.impl.FileSourceReader;

/** Flink's FileSource, decoding in C++. */
final class NativeFileSource
        extends WrappingSource<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>> {
    private static final long serialVersionUID = 1L;

    private final FileFormat format;
    private final SourceColumns columns;
    private final SourceSpec spec;

    NativeFileSource(
            FileSource<?> stock, FileFormat format, SourceColumns columns, SourceSpec spec) {
        super(stock);
        this.format = format;
        this.columns = columns;
        this.spec = spec;
    }

    @Override
    public SourceReader<Object, FileSourceSplit> createReader(SourceReaderContext context) {
        FileDecoder decoder = new FileDecoder(format, columns, spec.demand(), spec.batchSize());
        try {
            ChunkBulkFormat chunks = new ChunkBulkFormat(decoder, format, columns);
            return new BatchSourceReader<>(
                    new FileSourceReader<>(context, chunks, context.getConfiguration()),
                    chunks::close,
                    spec,
                    context);
        } catch (RuntimeException | Error e) {
            decoder.close();
            throw e;
        }
    }
}
