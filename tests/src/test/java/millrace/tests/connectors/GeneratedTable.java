package millrace.tests.connectors;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * The 'generated' connector: a seeded changelog over any schema. The column {@code id} numbers the
 * rows from 1 and survives updates. The column {@code ts} advances by 10 ms a row, less some
 * disorder. Every other column draws from {@link Samples}. Recorded results depend on each draw.
 */
public final class GeneratedTable extends PlayedTable {
    private static final ConfigOption<Integer> COUNT = key("count").intType().noDefaultValue();
    private static final ConfigOption<Integer> SEED = key("seed").intType().defaultValue(1);
    private static final ConfigOption<Map<String, String>> DISTINCT =
            key("distinct").mapType().defaultValue(Map.of());
    private static final ConfigOption<Integer> DISORDER_MILLIS =
            key("disorder-millis").intType().defaultValue(0);
    private static final ConfigOption<Boolean> RETRACTIONS =
            key("retractions").booleanType().defaultValue(false);
    private static final ConfigOption<Boolean> EXTREMES =
            key("extremes").booleanType().defaultValue(false);
    private static final ConfigOption<Boolean> BINARY =
            key("binary").booleanType().defaultValue(false);

    private static final String DEFAULT_DISTINCT = "12";
    private static final long START_MILLIS = 1_700_000_000_000L;

    @Override
    public String factoryIdentifier() {
        return "generated";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(COUNT);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(
                ROWS_PER_WATERMARK, SEED, DISTINCT, DISORDER_MILLIS, RETRACTIONS, EXTREMES, BINARY);
    }

    @Override
    Rows rows(RowType type, ReadableConfig options) {
        Random random = new Random(options.get(SEED));
        boolean retractions = options.get(RETRACTIONS);
        int count = options.get(COUNT);
        int[] bounds = bounds(type, options);
        List<RowKind> kinds = new ArrayList<>();
        List<int[]> changes = new ArrayList<>();
        List<int[]> live = new ArrayList<>();
        for (int lastId = 0; changes.size() < count; ) {
            int percent = retractions && !live.isEmpty() ? random.nextInt(100) : 100;
            int id;
            if (percent < 55) {
                int[] old = live.remove(random.nextInt(live.size()));
                changes.add(old);
                if (percent < 30) {
                    kinds.add(RowKind.DELETE);
                    continue;
                }
                kinds.addAll(List.of(RowKind.UPDATE_BEFORE, RowKind.UPDATE_AFTER));
                id = old[bounds.length];
            } else {
                kinds.add(RowKind.INSERT);
                id = ++lastId;
            }
            int[] draws = new int[bounds.length + 1];
            for (int column = 0; column < bounds.length; column++) {
                draws[column] = random.nextInt(bounds[column]);
            }
            draws[bounds.length] = id;
            changes.add(draws);
            live.add(draws);
        }
        return new Draws(
                type,
                kinds.toArray(RowKind[]::new),
                changes.toArray(int[][]::new),
                options.get(EXTREMES),
                options.get(BINARY) ? new RowDataSerializer(type) : null);
    }

    private static int[] bounds(RowType type, ReadableConfig options) {
        Map<String, String> distinct = options.get(DISTINCT);
        return type.getFieldNames().stream()
                .mapToInt(
                        name ->
                                name.equals("ts")
                                        ? options.get(DISORDER_MILLIS) + 1
                                        : Integer.parseInt(
                                                distinct.getOrDefault(name, DEFAULT_DISTINCT)))
                .toArray();
    }

    /**
     * Each change is one draw per column, then its id. Rows are generic unless there is a packer.
     */
    private record Draws(
            RowType type,
            RowKind[] kinds,
            int[][] changes,
            boolean extremes,
            RowDataSerializer packer)
            implements Rows {
        @Override
        public int size() {
            return changes.length;
        }

        @Override
        public RowKind kind(int index) {
            return kinds[index];
        }

        @Override
        public RowData get(int index) {
            GenericRowData row = new GenericRowData(kinds[index], type.getFieldCount());
            int id = changes[index][row.getArity()];
            for (int column = 0; column < row.getArity(); column++) {
                row.setField(
                        column, value(type.getFields().get(column), changes[index][column], id));
            }
            return packer == null ? row : packer.toBinaryRow(row).copy();
        }

        private Object value(RowType.RowField field, int draw, int id) {
            LogicalType fieldType = field.getType();
            return switch (field.getName()) {
                case "id" ->
                        fieldType.is(LogicalTypeRoot.BIGINT) ? (Object) (long) id : (Object) id;
                case "ts" -> TimestampData.fromEpochMillis(START_MILLIS + id * 10L - draw);
                default ->
                        Samples.of(fieldType, extremes || draw == 0 ? draw : draw + Samples.PLAIN);
            };
        }
    }
}
