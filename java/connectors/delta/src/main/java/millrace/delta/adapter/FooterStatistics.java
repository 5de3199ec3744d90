package millrace.delta.adapter;

import io.delta.kernel.expressions.Literal;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import millrace.delta.table.Column;
import millrace.delta.table.FileShape;
import millrace.delta.table.ValueText;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;

/**
 * Turns a file's footer into the log's statistics. A bound that the log cannot hold exactly is
 * widened or left out. Kernel's own code for this reads the file again, needs parquet-java 1.16,
 * and keeps NaN and texts of any length.
 */
final class FooterStatistics {
    private static final int LONGEST_TEXT = 32;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

    private final List<BlockMetaData> rowGroups;
    private final IntPredicate hasNaN;
    private final Map<io.delta.kernel.expressions.Column, Literal> minima = new HashMap<>();
    private final Map<io.delta.kernel.expressions.Column, Literal> maxima = new HashMap<>();
    private final Map<io.delta.kernel.expressions.Column, Long> nullCounts = new HashMap<>();

    private int columnsLeft;
    private int leaf;

    private FooterStatistics(ParquetMetadata footer, IntPredicate hasNaN, int indexedColumns) {
        rowGroups = footer.getBlocks();
        this.hasNaN = hasNaN;
        columnsLeft = indexedColumns < 0 ? Integer.MAX_VALUE : indexedColumns;
    }

    /** {@code hasNaN} tells of the leaves that have a NaN which the footer's bounds do not show. */
    static String of(ParquetMetadata footer, IntPredicate hasNaN, FileShape shape) {
        FooterStatistics found = new FooterStatistics(footer, hasNaN, shape.indexedColumns);
        List<Column> stored = new ArrayList<>();
        Arrays.stream(shape.stored).forEach(field -> stored.add(shape.columns.get(field)));
        StructType schema =
                found.visit(stored, new io.delta.kernel.expressions.Column(new String[0]));
        long rows = footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
        return new DataFileStatistics(
                        rows, found.minima, found.maxima, found.nullCounts, Optional.empty())
                .serializeAsJson(schema);
    }

    /** Returns the part of the physical schema that has statistics. */
    private StructType visit(List<Column> columns, io.delta.kernel.expressions.Column parent) {
        StructType schema = new StructType();
        for (int i = 0; i < columns.size() && columnsLeft > 0; i++) {
            Column column = columns.get(i);
            var path = parent.appendNestedField(column.physicalName);
            if (column.type instanceof RowType) {
                schema = schema.add(column.physicalName, visit(column.children, path));
                continue;
            }
            if (column.children.isEmpty()) {
                schema = schema.add(column.physicalName, KernelTypes.toDelta(column.type));
                mergedStatistics().ifPresent(statistics -> add(path, column.type, statistics));
            }
            columnsLeft--;
            leaf += leaves(column);
        }
        return schema;
    }

    private static int leaves(Column column) {
        return Math.max(1, column.children.stream().mapToInt(FooterStatistics::leaves).sum());
    }

    /** Its bounds are set only if each row group with a value has some. */
    private Optional<Statistics<?>> mergedStatistics() {
        Statistics<?> merged = null;
        boolean isBounded = !hasNaN.test(leaf);
        for (BlockMetaData group : rowGroups) {
            Statistics<?> part = group.getColumns().get(leaf).getStatistics();
            if (part == null || !part.isNumNullsSet()) {
                return Optional.empty();
            }
            isBounded &= part.hasNonNullValue() || part.getNumNulls() == group.getRowCount();
            if (merged == null) {
                merged = Statistics.createStats(part.type());
            }
            merged.mergeStatistics(part);
        }
        return isBounded || merged == null
                ? Optional.ofNullable(merged)
                : Optional.of(
                        Statistics.getBuilderForReading(merged.type())
                                .withNumNulls(merged.getNumNulls())
                                .build());
    }

    private void add(
            io.delta.kernel.expressions.Column path, LogicalType type, Statistics<?> found) {
        nullCounts.put(path, found.getNumNulls());
        if (found.hasNonNullValue()) {
            Literal least = bound(found.genericGetMin(), type, false);
            Literal greatest = bound(found.genericGetMax(), type, true);
            // Some readers take a lone bound for a file with only NULLs.
            if (least != null && greatest != null) {
                minima.put(path, least);
                maxima.put(path, greatest);
            }
        }
    }

    /** Null if there is none. */
    private static Literal bound(Object value, LogicalType type, boolean upper) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return Literal.ofBoolean((Boolean) value);
            case TINYINT:
                return Literal.ofByte(((Integer) value).byteValue());
            case SMALLINT:
                return Literal.ofShort(((Integer) value).shortValue());
            case INTEGER:
                return Literal.ofInt((Integer) value);
            case BIGINT:
                return Literal.ofLong((Long) value);
            case FLOAT:
                float single = (Float) value;
                return Float.isFinite(single)
                        ? Literal.ofFloat(single != 0 ? single : upper ? 0f : -0f)
                        : null;
            case DOUBLE:
                double number = (Double) value;
                return Double.isFinite(number)
                        ? Literal.ofDouble(number != 0 ? number : upper ? 0d : -0d)
                        : null;
            case DECIMAL:
                BigInteger digits =
                        value instanceof Binary
                                ? new BigInteger(((Binary) value).getBytes())
                                : BigInteger.valueOf(((Number) value).longValue());
                int scale = LogicalTypeChecks.getScale(type);
                return Literal.ofDecimal(
                        new BigDecimal(digits, scale), LogicalTypeChecks.getPrecision(type), scale);
            case CHAR:
            case VARCHAR:
                return ValueText.decode(((Binary) value).getBytes())
                        .map(text -> shorten(text, upper))
                        .map(Literal::ofString)
                        .orElse(null);
            case DATE:
                return hasFourDigitYear((Integer) value) ? Literal.ofDate((Integer) value) : null;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                // The log has milliseconds.
                long micros = Math.floorDiv((Long) value + (upper ? 999 : 0), 1000) * 1000;
                if (!hasFourDigitYear(Math.floorDiv(micros, MICROS_PER_DAY))) {
                    return null;
                }
                return type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                        ? Literal.ofTimestamp(micros)
                        : Literal.ofTimestampNtz(micros);
            default:
                return null;
        }
    }

    private static boolean hasFourDigitYear(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    /** Null for an upper bound that has no shorter one. */
    private static String shorten(String text, boolean upper) {
        if (text.codePointCount(0, text.length()) <= LONGEST_TEXT) {
            return text;
        }
        int end = text.offsetByCodePoints(0, LONGEST_TEXT);
        if (!upper) {
            return text.substring(0, end);
        }
        return text.codePointAt(end) < Character.MAX_CODE_POINT
                ? text.substring(0, end) + Character.toString(Character.MAX_CODE_POINT)
                : null;
    }
}
