package millrace.files;

import java.io.IOException;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;

/**
 * Writes one file of CSV: an {@link EncodedRun} as it is, and any other row through Flink's writer.
 */
final class EncodedRunWriter implements BulkWriter<RowData> {
    private final BulkWriter<RowData> stock;
    private final FSDataOutputStream out;
    private final long fileSize;

    private boolean stockHoldsRows;

    private EncodedRunWriter(BulkWriter<RowData> stock, FSDataOutputStream out, long fileSize) {
        this.stock = stock;
        this.out = out;
        this.fileSize = fileSize;
    }

    /** Leaves in a run the lines that belong into the next file. */
    @Override
    public void addElement(RowData element) throws IOException {
        if (!(element instanceof EncodedRun)) {
            stock.addElement(element);
            stockHoldsRows = true;
            return;
        }
        if (stockHoldsRows) {
            flush();
        }
        ((EncodedRun) element).writeLines(out, fileSize);
    }

    @Override
    public void flush() throws IOException {
        stock.flush();
        stockHoldsRows = false;
    }

    @Override
    public void finish() throws IOException {
        stock.finish();
    }

    static final class Factory implements BulkWriter.Factory<RowData> {
        private static final long serialVersionUID = 1L;

        private final BulkWriter.Factory<RowData> stock;
        private final long fileSize;

        /** Flink rolls a file once it is larger than {@code fileSize}. */
        Factory(BulkWriter.Factory<RowData> stock, long fileSize) {
            this.stock = stock;
            this.fileSize = fileSize;
        }

        @Override
        public BulkWriter<RowData> create(FSDataOutputStream out) throws IOException {
            return new EncodedRunWriter(stock.create(out), out, fileSize);
        }
    }
}
