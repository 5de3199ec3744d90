package millrace.formats;

import millrace.runtime.connector.Claim;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;

/**
 * Tells C++ how Flink has set up one of its formats. It goes by the objects that Flink built, and
 * names none of their classes, which may be shaded or lie in the job's jar. It answers "not mine"
 * for an object of a class that it does not know.
 */
interface Format {
    /** Whether the codec follows this option, named without the format's prefix. */
    boolean knows(String option);

    Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema);

    Claim<CodecSettings> encoding(SerializationSchema<RowData> schema);
}
