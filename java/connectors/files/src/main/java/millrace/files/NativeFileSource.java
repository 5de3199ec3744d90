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

    private final SplitFormat.Factory formats;

    /** Null if none was pushed. */
    private final Long limit;

    private final SourceSpec spec;

    NativeFileSource(
            FileSource<?> stock, SplitFormat.Factory formats, Long limit, SourceSpec spec) {
        super(stock);
        this.formats = formats;
        this.limit = limit;
        this.spec = spec;
    }

    @Override
    public SourceReader<Object, FileSourceSplit> createReader(SourceReaderContext context) {
        SplitFormat all = formats.create(spec.demand(), spec.batchSize(), context.metricGroup());
        SplitFormat format = limit == null ? all : new LimitedFormat(all, limit);
        return new BatchSourceReader<>(
                new FileSourceReader<>(context, format, context.getConfiguration()),
                format,
                spec,
                context);
    }
}
