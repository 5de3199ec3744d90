package millrace.paimon.adapter;

import java.util.function.Supplier;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.Portable;
import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.paimon.flink.NestedProjectedRowData;
import org.apache.paimon.flink.source.FileStoreSourceSplit;
import org.apache.paimon.flink.source.FlinkSource;
import org.apache.paimon.flink.source.PendingSplitsCheckpoint;
import org.apache.paimon.types.RowType;

/**
 * Paimon's source, decoding in C++. Its reader stays Paimon's, which asks for splits and reports a
 * consumer's progress, and gets another split reader and another emitter.
 */
final class BatchSource extends WrappingSource<FileStoreSourceSplit, PendingSplitsCheckpoint>
        implements Portable {
    private static final long serialVersionUID = 1L;

    private final RowType readType;

    /** Picks the source's fields from rows of that type; null if those are the source's rows. */
    private final NestedProjectedRowData nested;

    private final SourceSpec spec;

    BatchSource(
            FlinkSource stock, RowType readType, NestedProjectedRowData nested, SourceSpec spec) {
        super(stock);
        this.readType = readType;
        this.nested = nested;
        this.spec = spec;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SourceReader<Object, FileStoreSourceSplit> createReader(SourceReaderContext context)
            throws Exception {
        SourceReader<Object, FileStoreSourceSplit> reader =
                (SourceReader<Object, FileStoreSourceSplit>) stock.createReader(context);
        ReaderMembers members = new ReaderMembers();
        FetchEmitter emitter = new FetchEmitter(readType, nested, spec, context.metricGroup());
        FileOpener opener = new FileOpener(members, readType, emitter::scan);
        Object fetchers = members.fetchers.get(reader);
        Supplier<?> stockReaders = (Supplier<?>) members.splitReaders.get(fetchers);
        Supplier<?> readers = () -> new BatchSplitReader(members, stockReaders.get(), opener);
        members.splitReaders.set(fetchers, readers);
        members.emitter.set(reader, emitter);
        return new BatchSourceReader<>(reader, emitter, spec, context);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
