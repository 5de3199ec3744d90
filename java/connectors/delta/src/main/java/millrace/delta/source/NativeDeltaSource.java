package millrace.delta.source;

import java.io.IOException;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetScan;
import millrace.delta.table.DeltaTable;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.metrics.MetricGroup;

/** A {@link DeltaSource} that decodes in C++. */
public final class NativeDeltaSource extends WrappingSource<DeltaSplit, Discovery> {
    private static final long serialVersionUID = 1L;

    private final SourceSpec spec;

    public NativeDeltaSource(DeltaSource byRows, SourceSpec spec) {
        super(byRows);
        this.spec = spec;
    }

    @Override
    public SourceReader<Object, DeltaSplit> createReader(SourceReaderContext context)
            throws IOException {
        Decoder decoder = new Decoder((DeltaSource) stock, context);
        return new BatchSourceReader<>(
                new DeltaReader<>(decoder::cursor, context), decoder, spec, context);
    }

    private final class Decoder implements BatchSourceReader.Decoding {
        private final DeltaSource source;
        private final DeltaTable table;
        private final MetricGroup metrics;

        private volatile ParquetScan scan;

        Decoder(DeltaSource source, SourceReaderContext context) throws IOException {
            this.source = source;
            table = source.location.open(context.getUserCodeClassLoader().asClassLoader());
            metrics = context.metricGroup();
        }

        @Override
        public void open() throws IOException {
            scan = new ParquetScan(source.type, spec.demand(), spec.batchSize(), Conventions.DELTA);
            scan.report(metrics);
        }

        Cursor cursor(DeltaSplit split) throws IOException {
            return new BatchCursor(table, source, scan, split);
        }

        @Override
        public void close() {
            if (scan != null) {
                scan.close();
            }
        }
    }
}
