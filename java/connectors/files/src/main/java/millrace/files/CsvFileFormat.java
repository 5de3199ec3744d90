package millrace.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.function.Supplier;
import millrace.formats.Codec;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.io.InputStreamFSInputWrapper;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.function.SerializableSupplier;

/** Files of CSV. Flink's reader gets a record that C++ leaves as a file of its own. */
final class CsvFileFormat extends FileFormat {
    private static final long serialVersionUID = 1L;

    /** It keeps Jackson from guessing an encoding from a record's first bytes. */
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final Configuration noOptions = new Configuration();

    /** Made for the first record that C++ leaves. */
    private transient SimpleStreamFormat<RowData> records;

    CsvFileFormat(BulkFormat<RowData, FileSourceSplit> stock, Codec codec) {
        super(stock, codec);
    }

    @Override
    ChunkReader open(Configuration config, FileSourceSplit split, Queue<byte[]> buffers)
            throws IOException {
        return new StreamChunkReader(config, split, buffers);
    }

    @Override
    boolean decode(FileDecoder decoder, Queue<RowData> rows) throws Exception {
        if (records == null) {
            records = withOneMapper();
        }
        byte[] record = decoder.record();
        ByteBuffer file = ByteBuffer.allocate(BYTE_ORDER_MARK.length + record.length);
        file.put(BYTE_ORDER_MARK).put(record);
        try (StreamFormat.Reader<RowData> reader =
                records.createReader(
                        noOptions,
                        new InputStreamFSInputWrapper(new ByteArrayInputStream(file.array())))) {
            RowData row = reader.read();
            if (row != null) {
                rows.add(row);
            }
            return true;
        } catch (RuntimeException e) {
            // Only Flink's reader of the whole file can name the line.
            return false;
        }
    }

    /** Flink's format sets Jackson up anew for each file. */
    @SuppressWarnings("unchecked")
    private SimpleStreamFormat<RowData> withOneMapper() throws Exception {
        SimpleStreamFormat<RowData> copy =
                InstantiationUtil.clone(
                        PrivateField.read(stock, "streamFormat", SimpleStreamFormat.class));
        PrivateField mappers = new PrivateField(copy.getClass(), "mapperFactory");
        Object mapper = ((Supplier<?>) mappers.get(copy)).get();
        mappers.set(copy, (SerializableSupplier<?>) () -> mapper);
        return copy;
    }
}
