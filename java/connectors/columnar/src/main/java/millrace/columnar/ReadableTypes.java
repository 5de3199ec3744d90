package millrace.columnar;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** The types that C++ reads from Parquet. Whether a file has them is decided file by file. */
final class ReadableTypes {
    /** An array takes two of the 100 levels that Parquet C++ allows a schema. */
    private static final int MAX_DEPTH = 48;

    private static final Set<LogicalTypeRoot> ROOTS =
            EnumSet.of(
                    LogicalTypeRoot.BOOLEAN,
                    LogicalTypeRoot.TINYINT,
                    LogicalTypeRoot.SMALLINT,
                    LogicalTypeRoot.INTEGER,
                    LogicalTypeRoot.BIGINT,
                    LogicalTypeRoot.FLOAT,
                    LogicalTypeRoot.DOUBLE,
                    LogicalTypeRoot.DECIMAL,
                    LogicalTypeRoot.CHAR,
                    LogicalTypeRoot.VARCHAR,
                    LogicalTypeRoot.BINARY,
                    LogicalTypeRoot.VARBINARY,
                    LogicalTypeRoot.DATE,
                    LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE,
                    LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE,
                    LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE,
                    LogicalTypeRoot.ARRAY,
                    LogicalTypeRoot.MAP,
                    LogicalTypeRoot.MULTISET,
                    LogicalTypeRoot.ROW);

    private ReadableTypes() {}

    static Optional<String> refusal(RowType type, Conventions conventions) {
        boolean flink =
                conventions == Conventions.FLINK_UTC || conventions == Conventions.FLINK_LOCAL;
        return Optional.ofNullable(inParts(type, flink, 0, 0));
    }

    /** {@code arrays} counts those that directly enclose the type. */
    private static String inParts(LogicalType type, boolean flink, int depth, int arrays) {
        for (LogicalType part : type.getChildren()) {
            int around = type.is(LogicalTypeRoot.ARRAY) ? arrays + 1 : 0;
            if (!ROOTS.contains(part.getTypeRoot())) {
                return "Parquet columns of type " + part.asSummaryString();
            } else if (depth == MAX_DEPTH) {
                return "Parquet columns nested more than " + MAX_DEPTH + " deep";
            } else if (flink
                    && around > 1
                    && !part.getChildren().isEmpty()
                    && !part.is(LogicalTypeRoot.ARRAY)) {
                // Its reader looks for them only one list deep, and mostly fails.
                return "Parquet arrays of arrays of rows or maps";
            }
            String refusal = inParts(part, flink, depth + 1, around);
            if (refusal != null) {
                return refusal;
            }
        }
        return null;
    }
}
