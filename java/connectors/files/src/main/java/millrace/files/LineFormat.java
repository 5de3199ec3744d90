package millrace.files;

import java.io.IOException;
import java.util.Queue;
import millrace.formats.Codec;
import millrace.runtime.PrivateMethod;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/** Files with a message of any format on each line, which a DeserializationSchemaAdapter reads. */
final class LineFormat extends FileFormat {
    private static final long serialVersionUID = 1L;

    // Made for the first line that C++ leaves.
    private transient DeserializationSchema<RowData> schema;
    private transient Codec.Lessons lessons;

    LineFormat(BulkFormat<RowData, FileSourceSplit> stock, Codec codec) {
        super(stock, codec);
    }

    @Override
    ChunkReader open(Configuration config, FileSourceSplit split, Queue<byte[]> buffers)
            throws IOException {
        return new LineChunkReader(split, buffers);
    }

    @Override
    @SuppressWarnings("unchecked")
    boolean decode(FileDecoder decoder, Queue<RowData> rows) throws Exception {
        if (schema == null) {
            lessons = codec.lessons();
            schema =
                    (DeserializationSchema<RowData>)
                            PrivateMethod.call(stock, "createDeserialization");
        }
        byte[] line = decoder.record();
        schema.deserialize(
                line,
                new Collector<>() {
                    /** Like Flink's, it throws at a null, which a lenient format then ignores. */
                    @Override
                    public void collect(RowData row) {
                        rows.add(row);
                    }

                    @Override
                    public void close() {}
                });
        lessons.from(schema, line).ifPresent(decoder::learn);
        return true;
    }
}
