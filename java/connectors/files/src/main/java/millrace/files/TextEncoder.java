package millrace.files;

import millrace.formats.Codec;
import millrace.formats.MessageEncoder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.ThrowingConsumer;

/** Writes files of lines or of CSV, as {@link EncodedRun}s and the rows that C++ is unsure of. */
final class TextEncoder implements FileEncoder {
    private final MessageEncoder messages;
    private final Object fileWriter;
    private final EncodedRun run = new EncodedRun();

    /** Flink rolls a file once it is larger than {@code fileSize}. */
    @SuppressWarnings("unchecked")
    TextEncoder(Object stock, Codec codec, int[] fileFields, long fileSize) {
        messages = new MessageEncoder(codec, fileFields);
        fileWriter =
                stock instanceof Encoder
                        ? new EncodedRunEncoder((Encoder<RowData>) stock, messages, fileSize)
                        : new EncodedRunWriter.Factory(
                                (BulkWriter.Factory<RowData>) stock, fileSize);
    }

    @Override
    public Object fileWriter() {
        return fileWriter;
    }

    @Override
    public void pointTo(BatchRef batch) {
        messages.pointTo(batch);
    }

    @Override
    public void write(
            BatchRows rows, int first, int end, ThrowingConsumer<RowData, Exception> buckets)
            throws Exception {
        for (int row = first; row < end; ) {
            int taken = run.fill(messages, row, end);
            if (taken == 0) {
                buckets.accept(rows.view(row++));
                continue;
            }
            run.setRow(rows.view(row));
            while (run.hasLines()) {
                buckets.accept(run);
            }
            row += taken;
        }
    }

    @Override
    public void close() {
        messages.close();
    }
}
