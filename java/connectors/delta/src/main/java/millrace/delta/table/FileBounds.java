package millrace.delta.table;

import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * What the log tells of the values in a file. Kernel skips files only in snapshots, and trusts
 * bounds that some writers round, so this does it for snapshots and commits alike.
 */
public final class FileBounds {
    /** The delta-rs library writes the bounds of decimals as doubles. */
    private static final int DIGITS_OF_A_DOUBLE = 15;

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final DataFile file;

    private JsonNode statistics;

    FileBounds(DataFile file) {
        this.file = file;
    }

    /** The order of statistics, for two internal values of one ordered type. */
    @SuppressWarnings("unchecked")
    public static int compare(Object left, Object right) {
        return left instanceof StringData
                ? Arrays.compareUnsigned(
                        ((StringData) left).toBytes(), ((StringData) right).toBytes())
                : ((Comparable<Object>) left).compareTo(right);
    }

    boolean mayHaveNull(Column column) {
        return column.isPartition() ? file.partitionValue(column) == null : nullCount(column) != 0;
    }

    boolean mayHaveValue(Column column) {
        if (column.isPartition()) {
            return file.partitionValue(column) != null;
        }
        long nulls = nullCount(column);
        return nulls < 0 || nulls != statistics().path("numRecords").asLong(-1);
    }

    /** Negative also if the least value is unknown. Requires: {@link #mayHaveValue}. */
    int compareLeast(Column column, Object literal) {
        Object least = bound(column, "minValues", -1);
        return least == null ? -1 : compare(least, literal);
    }

    /** Positive also if the greatest value is unknown. Requires: {@link #mayHaveValue}. */
    int compareGreatest(Column column, Object literal) {
        Object greatest = bound(column, "maxValues", 1);
        boolean mayBeCutOff =
                greatest instanceof StringData
                        && !column.isPartition()
                        && literal.toString().startsWith(greatest.toString());
        return greatest == null || mayBeCutOff ? 1 : compare(greatest, literal);
    }

    /** Writers count either the NULLs of a nested column or those of its elements. */
    private long nullCount(Column column) {
        JsonNode count = statistics().path("nullCount").path(column.physicalName);
        return count.isIntegralNumber() && column.children.isEmpty() ? count.asLong() : -1;
    }

    private Object bound(Column column, String section, int outwards) {
        if (column.isPartition()) {
            return file.partitionValue(column);
        }
        JsonNode bound = statistics().path(section).path(column.physicalName);
        LogicalType type = column.type;
        if (!bound.isValueNode()
                || bound.isNull()
                || (type.is(LogicalTypeRoot.DECIMAL)
                        && LogicalTypeChecks.getPrecision(type) > DIGITS_OF_A_DOUBLE)) {
            return null;
        }
        if (!type.is(LogicalTypeFamily.TIMESTAMP)) {
            return ValueText.tryParse(bound.asText(), type).orElse(null);
        }
        // Writers cut these to milliseconds.
        return ValueText.tryParse(bound.asText(), new TimestampType(Micros.PRECISION))
                .map(time -> Micros.of((TimestampData) time) + outwards * 1000L)
                .map(micros -> Micros.toTimestamp(micros, LogicalTypeChecks.getPrecision(type)))
                .orElse(null);
    }

    private JsonNode statistics() {
        if (statistics == null) {
            try {
                statistics = JSON.readTree(file.statistics == null ? "{}" : file.statistics);
            } catch (IOException e) {
                statistics = JSON.missingNode();
            }
        }
        return statistics;
    }
}
