package millrace.tests.formats;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.tests.connectors.Samples;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.RowKind;

/** Seeded rows of any type, with the characters and magnitudes that formats have to mind. */
public final class RandomRows {
    private static final String[] PIECES =
            ("a|Zebra|0|-1.5|null|true| |,|;|\"|'|\\|/|\n|\r|\t|\0|\u001f|\u007f|#|{|]|:|ä|長|😀"
                            + "|\u2028|\uFEFF|a text that is longer than one vector of bytes")
                    .split("\\|");
    private static final long FIRST_DAY = LocalDate.of(1900, 1, 1).toEpochDay();
    private static final int DAYS = 73_000;
    private static final int DAY_MILLIS = 86_400_000;

    private final Random random;
    private boolean extremes;
    private boolean changes;
    private boolean nulls = true;

    public RandomRows(long seed) {
        random = new Random(seed);
    }

    /** Adds NaN, limits, NULL keys, invalid UTF-8 and the like, which Flink may refuse. */
    public RandomRows withExtremes() {
        extremes = true;
        return this;
    }

    public RandomRows withChanges() {
        changes = true;
        return this;
    }

    public RandomRows withoutNulls() {
        nulls = false;
        return this;
    }

    public List<RowData> of(RowType type, int count) {
        List<RowData> rows = new ArrayList<>();
        while (rows.size() < count) {
            RowData row = row(type.getChildren());
            row.setRowKind(changes ? RowKind.values()[random.nextInt(4)] : RowKind.INSERT);
            rows.add(row);
        }
        return rows;
    }

    private RowData row(List<LogicalType> fields) {
        return GenericRowData.of(fields.stream().map(this::valueOrNull).toArray());
    }

    private Object valueOrNull(LogicalType type) {
        return nulls && type.isNullable() && random.nextInt(8) == 0 ? null : value(type);
    }

    private Object value(LogicalType type) {
        if (extremes && type.getChildren().isEmpty() && random.nextInt(24) == 0) {
            switch (type.getTypeRoot()) {
                case NULL, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH -> {}
                default -> {
                    return Samples.of(type, 1 + random.nextInt(Samples.PLAIN - 1));
                }
            }
        }
        List<LogicalType> parts = type.getChildren();
        return switch (type.getTypeRoot()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) random.nextInt();
            case SMALLINT -> (short) random.nextInt();
            case INTEGER, INTERVAL_YEAR_MONTH -> random.nextInt() >> random.nextInt(32);
            case BIGINT, INTERVAL_DAY_TIME -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> (float) real();
            case DOUBLE -> real();
            case DECIMAL -> decimal(type);
            case CHAR, VARCHAR -> text();
            case BINARY, VARBINARY -> bytes();
            case DATE -> (int) FIRST_DAY + random.nextInt(DAYS);
            case TIME_WITHOUT_TIME_ZONE -> time();
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(type);
            case ARRAY ->
                    new GenericArrayData(
                            IntStream.range(0, random.nextInt(5))
                                    .mapToObj(i -> valueOrNull(parts.get(0)))
                                    .toArray());
            case MAP -> map(parts.get(0), parts.get(1));
            case MULTISET -> map(parts.get(0), new IntType(false));
            case ROW, STRUCTURED_TYPE -> row(parts);
            default -> Samples.of(type, Samples.PLAIN + random.nextInt(100));
        };
    }

    private double real() {
        double value = random.nextGaussian() * Math.pow(10, random.nextInt(24) - 10);
        return random.nextBoolean() ? value : Math.round(value * 100) / 100.0;
    }

    private DecimalData decimal(LogicalType type) {
        int precision = LogicalTypeChecks.getPrecision(type);
        int scale = LogicalTypeChecks.getScale(type);
        BigInteger digits =
                new BigInteger(128, random)
                        .mod(BigInteger.TEN.pow(random.nextInt(precision + 1)))
                        .multiply(BigInteger.TEN.pow(random.nextInt(3)))
                        .mod(BigInteger.TEN.pow(precision));
        BigDecimal value = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
        return DecimalData.fromBigDecimal(value, precision, scale);
    }

    private StringData text() {
        if (extremes && random.nextInt(64) == 0) {
            return StringData.fromBytes(bytes());
        }
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(5); i > 0; i--) {
            text.append(PIECES[random.nextInt(random.nextBoolean() ? 3 : PIECES.length)]);
        }
        return StringData.fromString(text.toString());
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(random.nextInt(8) == 0 ? 100 : 10)];
        random.nextBytes(bytes);
        return bytes;
    }

    private int time() {
        int unit = unit(random.nextInt(4));
        return random.nextInt(DAY_MILLIS) / unit * unit;
    }

    private TimestampData timestamp(LogicalType type) {
        int unit = unit(9 - random.nextInt(LogicalTypeChecks.getPrecision(type) + 1));
        int nanos = random.nextInt(unit(9)) / unit * unit;
        long seconds = (FIRST_DAY + random.nextInt(DAYS)) * 86_400 + random.nextInt(1440) * 60;
        seconds += random.nextInt(4) == 0 ? 0 : random.nextInt(60);
        return TimestampData.fromEpochMillis(seconds * 1000 + nanos / unit(6), nanos % unit(6));
    }

    private static int unit(int zeros) {
        return BigInteger.TEN.pow(zeros).intValue();
    }

    private GenericMapData map(LogicalType key, LogicalType value) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = random.nextInt(random.nextInt(8) == 0 ? 30 : 4); i > 0; i--) {
            boolean anyKey = extremes && random.nextInt(8) == 0;
            entries.put(anyKey ? valueOrNull(key) : value(key), valueOrNull(value));
        }
        return new GenericMapData(entries);
    }
}
