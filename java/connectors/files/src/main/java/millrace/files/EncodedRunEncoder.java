package millrace.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import millrace.formats.MessageEncoder;
import millrace.runtime.PrivateField;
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

    private final transient MessageEncoder pupil;

    /**
     * @param pupil learns from the lines that Flink writes
     * @param fileSize Flink rolls a file once it is larger
     */
    EncodedRunEncoder(Encoder<RowData> stock, MessageEncoder pupil, long fileSize) {
        this.stock = stock;
        this.pupil = pupil;
        this.fileSize = fileSize;
        schema = schemaOf(stock);
    }

    /** Of Flink's encoder of a table's lines. */
    @SuppressWarnings("unchecked")
    static SerializationSchema<RowData> schemaOf(Object stock) {
        Object adapter = PrivateField.read(stock, "encoder", Object.class);
        return PrivateField.read(adapter, "serializationSchema", SerializationSchema.class);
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
