package millrace.columnar;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.types.logical.RowType;

/** What all the Parquet files of one sink share. The defaults are parquet-java's. */
public final class WriteSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The name of a constant of parquet-java's CompressionCodecName, in any case. */
    public String codec = "UNCOMPRESSED";

    /** Null for the default of parquet-java's codec. */
    public Integer codecLevel;

    public long rowGroupBytes = 128 << 20;
    public int pageBytes = 1 << 20;
    public int pageRows = 20_000;
    public boolean dictionary = true;
    public int dictionaryBytes = 1 << 20;
    public boolean version2Pages;
    public final Map<String, String> footer = new LinkedHashMap<>();

    /**
     * @param type of the batches and rows that are written
     * @param fields those that the file has, in its order
     * @param messageType the schema that the connector's own code gives such a file: a MessageType
     *     of parquet-java, under any package name. Its fields pair with the type's by position.
     */
    public WriteSpec(RowType type, int[] fields, Object messageType, Conventions conventions) {
        throw new UnsupportedOperationException();
    }

    /** Why such files cannot be written, as a phrase for EXPLAIN. Loads no library. */
    public Optional<String> refusal() {
        throw new UnsupportedOperationException();
    }
}
