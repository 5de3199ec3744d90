package millrace.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import millrace.formats.MessageEncoder;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;

/**
 * Writes lines of any format: an {@link EncodedRun} as it is, and any other row through Flink's
 * encoder.
 */
final class EncodedRunEncoder implements Encoder<RowData> {
    private static final long serialVersionUID = 1L;

    private final Encoder<RowData> stock;
    private final SerializationSchema<RowData> schema;
    private final long fileSize;

    private transient MessageEncoder pupil;

    /** {@code stock} uses {@code schema}. Flink rolls a file once it exceeds {@code fileSize}. */
    EncodedRunEncoder(Encoder<RowData> stock, SerializationSchema<RowData> schema, long fileSize) {
        this.stock = stock;
        this.schema = schema;
        this.fileSize = fileSize;
    }

    /** It learns from the lines that Flink writes. Call before the first. */
    void teach(MessageEncoder encoder) {
        pupil = encoder;
    }

    /** Leaves in a run the lines that belong into the next file. */
    @Override
    public void encode(RowData element, OutputStream out) throws IOException {
        if (element instanceof EncodedRun) {
            ((EncodedRun) element).writeLines((FSDataOutputStream) out, fileSize);
            return;
        }
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        stock.encode(element, line);
        line.writeTo(out);
        try {
            pupil.learn(schema, Arrays.copyOf(line.toByteArray(), line.size() - 1));
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
