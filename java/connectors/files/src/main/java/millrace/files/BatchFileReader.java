package millrace.files;

import millrace.runtime.connector.WrappingReader;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceOutlet;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.FileSourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.IOUtils;

/** Flink's FileSourceReader for a format that makes batches and holds native memory. */
final class BatchFileReader extends WrappingReader<FileSourceSplit> {
    private final ChunkBulkFormat format;
    private final SourceOutlet outlet;
    private final Counter rowsIn;

    private OutletOutput toOutlet;

    BatchFileReader(SourceReaderContext context, ChunkBulkFormat format, SourceSpec spec) {
        super(new FileSourceReader<>(context, format, context.getConfiguration()));
        outlet = new SourceOutlet(spec, context);
        rowsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
        this.format = format;
    }

    /** Consecutive rows of Flink's decoder make one batch. */
    @Override
    public InputStatus pollNext(ReaderOutput<Object> output) throws Exception {
        if (toOutlet == null) {
            toOutlet = new OutletOutput(output, output, outlet, rowsIn);
        }
        try {
            InputStatus status = stock.pollNext(toOutlet);
            for (int steps = 1; steps < BatchRef.MAX_ROWS && outlet.holdsRows(); steps++) {
                if (status != InputStatus.MORE_AVAILABLE) {
                    break;
                }
                status = stock.pollNext(toOutlet);
            }
            return status;
        } finally {
            outlet.flush();
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(stock, format, outlet);
    }

    @Override
    public void start() {
        outlet.open();
        stock.start();
    }
}
