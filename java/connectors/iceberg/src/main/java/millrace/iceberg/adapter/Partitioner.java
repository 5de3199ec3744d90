package millrace.iceberg.adapter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.flink.RowDataWrapper;
import org.apache.iceberg.transforms.Transform;

/** Finds the partitions of a batch's rows with Iceberg's own transforms. For one thread. */
final class Partitioner {
    private static final List<String> TIME_TRANSFORMS = List.of("hour", "day", "month", "year");

    private final BatchRows rows;
    private final PartitionKey probe;
    private final List<Function<RowData, Object>> fields = new ArrayList<>();
    private final Map<PartitionKey, Integer> numbers = new HashMap<>();

    Partitioner(SinkPlan plan) {
        rows = new BatchRows(plan.type);
        probe = new PartitionKey(plan.spec, plan.schema);
        plan.spec.fields().forEach(field -> fields.add(valueOf(field, plan)));
    }

    /** Returns the batch's partitions, and gives each row the index of its own among them. */
    List<PartitionKey> assign(BatchRef batch, int[] partitionOfRow) {
        List<PartitionKey> found = new ArrayList<>();
        numbers.clear();
        rows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            Integer number = numbers.get(probe(row));
            if (number == null) {
                number = found.size();
                found.add(probe.copy());
                numbers.put(found.get(number), number);
            }
            partitionOfRow[row] = number;
        }
        return found;
    }

    PartitionKey partitionOf(BatchRef batch, int row) {
        rows.pointTo(batch);
        return probe(row).copy();
    }

    private PartitionKey probe(int row) {
        RowData view = rows.view(row);
        for (int i = 0; i < fields.size(); i++) {
            probe.set(i, fields.get(i).apply(view));
        }
        return probe;
    }

    @SuppressWarnings("unchecked")
    private static Function<RowData, Object> valueOf(PartitionField field, SinkPlan plan) {
        Accessor<StructLike> source = plan.schema.accessorForField(field.sourceId());
        if (source == null) {
            throw new Declined("the source of the partition field " + field.name() + " is gone");
        }
        Function<Object, Object> transform =
                ((Transform<Object, Object>) field.transform()).bind(source.type());
        RowDataWrapper wrapper = new RowDataWrapper(plan.declared, plan.schema.asStruct());
        Function<RowData, Object> general = row -> transform.apply(source.get(wrapper.wrap(row)));

        int position = plan.positionOf(field);
        if (position < 0) {
            return general;
        }
        LogicalType type = plan.type.getTypeAt(position);
        if (type.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT, LogicalTypeRoot.DATE)) {
            RowData.FieldGetter getter = RowData.createFieldGetter(type.copy(true), position);
            return row -> transform.apply(getter.getFieldOrNull(row));
        }
        boolean byTime = TIME_TRANSFORMS.contains(field.transform().toString());
        return byTime && type.is(LogicalTypeFamily.TIMESTAMP)
                ? new ByHour(general, plan.type, position)
                : general;
    }

    /** Asks Iceberg once for each hour, as its transforms of time go through a calendar. */
    private static final class ByHour implements Function<RowData, Object> {
        private static final long HOUR_MILLIS = 3_600_000;
        private static final int SLOTS = 4096;

        /** Before 1970 Iceberg's hours have ragged edges, and after 2255 nanoseconds overflow. */
        private static final long END_MILLIS = 9_000_000_000_000L;

        private final Function<RowData, Object> general;
        private final int position;
        private final int precision;
        private final long[] hours = new long[SLOTS];
        private final Object[] values = new Object[SLOTS];

        ByHour(Function<RowData, Object> general, RowType type, int position) {
            this.general = general;
            this.position = position;
            precision = LogicalTypeChecks.getPrecision(type.getTypeAt(position));
        }

        @Override
        public Object apply(RowData row) {
            long millis =
                    row.isNullAt(position)
                            ? -1
                            : row.getTimestamp(position, precision).getMillisecond();
            if (millis < 0 || millis >= END_MILLIS) {
                return general.apply(row);
            }
            long hour = millis / HOUR_MILLIS;
            int slot = (int) (hour % SLOTS);
            if (values[slot] == null || hours[slot] != hour) {
                values[slot] = general.apply(row);
                hours[slot] = hour;
            }
            return values[slot];
        }
    }
}
