package millrace.runtime.edge;

import java.util.Arrays;
import java.util.List;
import millrace.runtime.TypeJson;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * The hash exchange into a native operator. A row is hashed as in Flink. A batch comes from a
 * {@link BatchSplitter}, which has already chosen its channel.
 */
public final class BatchPartitioner extends KeyGroupStreamPartitioner<Object, RowData> {
    private static final long serialVersionUID = 1L;

    public BatchPartitioner(KeySelector<RowData, RowData> stock, RowType rowType, int[] keys) {
        super(
                new RowKeys(stock, rowType, keys),
                KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM);
    }

    @Override
    public int selectChannel(SerializationDelegate<StreamRecord<Object>> record) {
        Object value = record.getInstance().getValue();
        return value instanceof BatchRef ? ((BatchRef) value).channel : super.selectChannel(record);
    }

    /**
     * Flink copies a nested binary row into a key as it is, and equal rows can have different
     * bytes. The receiver encodes keys from their values, so nested rows are taken apart first.
     */
    private static final class RowKeys implements KeySelector<Object, RowData> {
        private static final long serialVersionUID = 1L;

        private final KeySelector<RowData, RowData> stock;
        private final RowType rowType;
        private final int[] keys;
        private final boolean nested;

        RowKeys(KeySelector<RowData, RowData> stock, RowType rowType, int[] keys) {
            this.stock = stock;
            this.rowType = rowType;
            this.keys = keys;
            nested =
                    Arrays.stream(keys)
                            .mapToObj(rowType::getTypeAt)
                            .anyMatch(LogicalTypeChecks::isCompositeType);
        }

        @Override
        public RowData getKey(Object value) throws Exception {
            RowData row = (RowData) value;
            if (!nested) {
                return stock.getKey(row);
            }
            GenericRowData plain = new GenericRowData(row.getArity());
            for (int key : keys) {
                plain.setField(key, plainField(row, key, rowType.getTypeAt(key)));
            }
            return stock.getKey(plain);
        }

        private static Object plainField(RowData row, int position, LogicalType type) {
            Object value = RowData.createFieldGetter(type.copy(true), position).getFieldOrNull(row);
            if (!(value instanceof RowData)) {
                return value;
            }
            List<LogicalType> fields = TypeJson.withoutDistinct(type).getChildren();
            GenericRowData plain = new GenericRowData(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                plain.setField(i, plainField((RowData) value, i, fields.get(i)));
            }
            return plain;
        }
    }
}
