package millrace.tests.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Samples;
import millrace.tests.formats.RandomRows;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/**
 * A seeded table of all types, from which a connector drops what it does not support. The column
 * {@code id} numbers the rows from 0. The first rows hold each type's limits, the others are random
 * with limits strewn in, and two stretches are all NULL and all alike, for run-length encodings.
 */
public final class AllTypes {
    private static final String COLUMNS =
            """
            id INT NOT NULL
            c_boolean BOOLEAN
            c_tinyint TINYINT
            c_smallint SMALLINT
            c_int INT
            c_bigint BIGINT
            c_float FLOAT
            c_double DOUBLE
            c_decimal5 DECIMAL(5, 2)
            c_decimal18 DECIMAL(18, 0)
            c_decimal19 DECIMAL(19, 19)
            c_decimal38 DECIMAL(38, 10)
            c_char CHAR(5)
            c_varchar VARCHAR(10)
            c_string STRING
            c_binary BINARY(4)
            c_bytes BYTES
            c_date DATE
            c_time0 TIME(0)
            c_time3 TIME(3)
            c_timestamp0 TIMESTAMP(0)
            c_timestamp3 TIMESTAMP(3)
            c_timestamp6 TIMESTAMP(6)
            c_timestamp9 TIMESTAMP(9)
            c_ltz3 TIMESTAMP_LTZ(3)
            c_ltz6 TIMESTAMP_LTZ(6)
            c_ltz9 TIMESTAMP_LTZ(9)
            c_required STRING NOT NULL
            c_array ARRAY<INT>
            c_array_required ARRAY<DOUBLE NOT NULL>
            c_array_array ARRAY<ARRAY<STRING>>
            c_array_row ARRAY<ROW<a BIGINT, b DECIMAL(20, 2), c TIMESTAMP(6)>>
            c_map MAP<STRING NOT NULL, BIGINT>
            c_map_array MAP<INT NOT NULL, ARRAY<BOOLEAN>>
            c_multiset MULTISET<STRING NOT NULL>
            c_row ROW<a INT, b STRING, c DATE>
            c_row_deep ROW<r ROW<f FLOAT, y BYTES>, l ARRAY<BIGINT>, m MAP<INT NOT NULL, STRING>>
            """;

    private static final int STRETCH = 40;
    private static final long DAY_MILLIS = 86_400_000;

    private final Map<String, LogicalType> types = new LinkedHashMap<>();
    private final Set<String> tame = new HashSet<>();
    private final int count;
    private boolean after1970;

    /** Has its stretches from 120 rows on. */
    public AllTypes(int count) {
        this.count = count;
        COLUMNS.lines().map(line -> line.split(" ", 2)).forEach(pair -> with(pair[0], pair[1]));
    }

    /** Adds a column, or changes its type. No other column's values change. */
    public AllTypes with(String name, String type) {
        types.put(name, LogicalTypeParser.parse(type, getClass().getClassLoader()));
        return this;
    }

    public AllTypes without(String... names) {
        assertThat(types).containsKeys(names);
        List.of(names).forEach(types::remove);
        return this;
    }

    /** Keeps {@code id} too. */
    public AllTypes only(String... names) {
        assertThat(types).containsKeys(names);
        types.keySet().removeIf(name -> !name.equals("id") && !List.of(names).contains(name));
        return this;
    }

    /** Leaves the limits out of these columns: NaN, the year 0, a text of 75 kB and the like. */
    public AllTypes tame(String... names) {
        assertThat(types).containsKeys(names);
        tame.addAll(List.of(names));
        return this;
    }

    /** Keeps all dates and timestamps between 1900 and 2100, where 64 bits hold nanoseconds. */
    public AllTypes tameTimes() {
        Predicate<LogicalType> time = type -> type.is(LogicalTypeFamily.DATETIME);
        types.keySet().stream()
                .filter(name -> LogicalTypeChecks.hasNested(types.get(name), time))
                .forEach(tame::add);
        return this;
    }

    /** Mirrors earlier timestamps, which stock Flink writes as INT96 and then cannot read. */
    public AllTypes after1970() {
        after1970 = true;
        return this;
    }

    public RowType type() {
        return RowType.of(
                false,
                types.values().toArray(LogicalType[]::new),
                types.keySet().toArray(String[]::new));
    }

    /** The columns of a CREATE TABLE, without parentheses. */
    public String columns() {
        return type().getFields().stream()
                .map(RowType.RowField::asSerializableString)
                .collect(Collectors.joining(", "));
    }

    /** Declares a source of the rows. It obeys a playback, and runs in this JVM only. */
    public String ddl(String name) {
        return "CREATE TEMPORARY TABLE %s (%s) WITH (%s)"
                .formatted(name, columns(), ProgrammedTable.options(count, rows()::get));
    }

    /** The rows as {@link Lines}. */
    public List<String> lines() {
        var converter =
                DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type()));
        converter.open(getClass().getClassLoader());
        return rows().stream().map(row -> Lines.of((Row) converter.toExternal(row))).toList();
    }

    public List<RowData> rows() {
        List<List<Object>> columns = types.keySet().stream().map(this::values).toList();
        List<RowData> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(GenericRowData.of(columns.stream().map(c -> c.get(rows.size())).toArray()));
        }
        return rows;
    }

    private List<Object> values(String name) {
        LogicalType type = types.get(name);
        Random random = new Random(name.hashCode());
        List<Object> values = new ArrayList<>();
        for (RowData drawn : new RandomRows(name.hashCode()).of(RowType.of(type), count)) {
            int row = values.size();
            Object value = ((GenericRowData) drawn).getField(0);
            if (name.equals("id")) {
                value = row;
            } else if (row / STRETCH == 1 && type.isNullable()) {
                value = null;
            } else if (row / STRETCH == 2) {
                value = Samples.of(type, Samples.PLAIN);
            } else if (!tame.contains(name) && (row < Samples.PLAIN || random.nextInt(64) == 0)) {
                value = Samples.of(type, row % Samples.PLAIN);
            }
            value = after1970 ? mirrored(value) : value;
            values.add(value == null ? null : fitted(value, type));
        }
        return values;
    }

    /** A day's margin allows for any zone. */
    private static Object mirrored(Object value) {
        if (value instanceof TimestampData time && time.getMillisecond() < DAY_MILLIS) {
            return TimestampData.fromEpochMillis(
                    2 * DAY_MILLIS - time.getMillisecond(), time.getNanoOfMillisecond());
        } else if (value instanceof GenericArrayData array) {
            return new GenericArrayData(
                    Arrays.stream(array.toObjectArray()).map(AllTypes::mirrored).toArray());
        } else if (value instanceof GenericRowData row) {
            return GenericRowData.of(
                    IntStream.range(0, row.getArity())
                            .mapToObj(i -> mirrored(row.getField(i)))
                            .toArray());
        }
        return value;
    }

    /** Samples and random values mind neither a length nor the precision of a TIME. */
    private static Object fitted(Object value, LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR -> cut(value + " ".repeat(LogicalTypeChecks.getLength(type)), type);
            case VARCHAR -> cut(value.toString(), type);
            case BINARY -> Arrays.copyOf((byte[]) value, LogicalTypeChecks.getLength(type));
            case TIME_WITHOUT_TIME_ZONE ->
                    LogicalTypeChecks.getPrecision(type) == 0 ? (int) value / 1000 * 1000 : value;
            default -> value;
        };
    }

    private static StringData cut(String text, LogicalType type) {
        int[] kept = text.codePoints().limit(LogicalTypeChecks.getLength(type)).toArray();
        return StringData.fromString(new String(kept, 0, kept.length));
    }
}
