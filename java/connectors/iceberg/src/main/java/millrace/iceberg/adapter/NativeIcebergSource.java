package millrace.iceberg.adapter;

import millrace.runtime.PrivateField;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.Portable;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.iceberg.flink.source.IcebergSource;
import org.apache.iceberg.flink.source.enumerator.IcebergEnumeratorState;
import org.apache.iceberg.flink.source.reader.IcebergSourceReader;
import org.apache.iceberg.flink.source.reader.IcebergSourceReaderMetrics;
import org.apache.iceberg.flink.source.reader.RowDataReaderFunction;
import org.apache.iceberg.flink.source.reader.SerializableRecordEmitter;
import org.apache.iceberg.flink.source.split.IcebergSourceSplit;
import org.apache.iceberg.flink.source.split.SerializableComparator;

/**
 * Iceberg's source, with another function from a split to its records. Its reader, its metrics and
 * its emitter, which makes the watermarks of a watermark column, take records of any class.
 */
final class NativeIcebergSource extends WrappingSource<IcebergSourceSplit, IcebergEnumeratorState>
        implements Portable {
    private static final long serialVersionUID = 1L;

    private final String tableName;
    private final SerializableRecordEmitter<Object> emitter;
    private final SerializableComparator<IcebergSourceSplit> splitOrder;
    private final ScanPlan plan;

    private SourceSpec spec;

    private NativeIcebergSource(IcebergSource<?> stock, ScanPlan plan) {
        super(stock);
        tableName = Members.read(stock, "tableName");
        emitter = Members.read(stock, "emitter");
        splitOrder = Members.read(stock, "splitComparator");
        this.plan = plan;
    }

    static NativeSource claim(TableBoundary table) {
        if (!(table.transformation() instanceof SourceTransformation)) {
            throw new Declined("table.exec.iceberg.use-flip27-source is off");
        }
        SourceTransformation<?, ?, ?> scan = (SourceTransformation<?, ?, ?>) table.transformation();
        IcebergSource<?> stock = (IcebergSource<?>) scan.getSource();
        Object function = Members.read(stock, "readerFunction");
        if (!(function instanceof RowDataReaderFunction)) {
            throw new Declined("it is a metadata table");
        }
        NativeIcebergSource source =
                new NativeIcebergSource(stock, new ScanPlan(function, table.rowType()));
        PrivateField slot = TransformationFields.source();
        return spec -> {
            source.spec = spec;
            slot.set(scan, source);
        };
    }

    @Override
    public SourceReader<Object, IcebergSourceSplit> createReader(SourceReaderContext context) {
        SplitDecoding decoding = new SplitDecoding(plan, spec, context.metricGroup());
        IcebergSourceReaderMetrics metrics =
                new IcebergSourceReaderMetrics(context.metricGroup(), tableName);
        return new BatchSourceReader<>(
                new IcebergSourceReader<>(emitter, metrics, decoding::read, splitOrder, context),
                decoding,
                spec,
                context);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
