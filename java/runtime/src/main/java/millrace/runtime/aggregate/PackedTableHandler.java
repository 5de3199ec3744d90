package millrace.runtime.aggregate;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import millrace.runtime.edge.RowBytes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceTableAggsHandleFunction;
import org.apache.flink.table.runtime.generated.NamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.NamespaceTableAggsHandleFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;

/**
 * Makes a window's table aggregate an ordinary one. Its one result has all the rows that it emits,
 * each after a long with its size, as operators/window/window_output.cc reads them.
 */
public final class PackedTableHandler implements NamespaceAggsHandleFunction<Long> {
    /** Stands where the code of an ordinary handler would. */
    public static final class Code extends GeneratedNamespaceAggsHandleFunction<Long> {
        private static final long serialVersionUID = 1L;

        private final GeneratedNamespaceTableAggsHandleFunction<Long> table;
        private final RowType rowType;
        private final int rowCountField;

        public Code(
                GeneratedNamespaceTableAggsHandleFunction<Long> table,
                RowType rowType,
                int rowCountField) {
            super(table.getClassName(), "", new Object[0]);
            this.table = table;
            this.rowType = rowType;
            this.rowCountField = rowCountField;
        }

        @Override
        public NamespaceAggsHandleFunction<Long> newInstance(ClassLoader loader) {
            return new PackedTableHandler(table.newInstance(loader), rowType, rowCountField);
        }
    }

    private static final class Packer implements Collector<RowData> {
        final ByteArrayOutputStream packed = new ByteArrayOutputStream();

        private final ByteBuffer size = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder());
        private final RowDataSerializer rows;

        Packer(RowType rowType) {
            rows = new RowDataSerializer(rowType);
        }

        @Override
        public void collect(RowData row) {
            byte[] bytes = RowBytes.of(row, rows);
            packed.writeBytes(size.putLong(0, bytes.length).array());
            packed.writeBytes(bytes);
        }

        @Override
        public void close() {}
    }

    private static final RowData NO_KEY = new GenericRowData(0);

    private final NamespaceTableAggsHandleFunction<Long> table;
    private final Packer packer;
    private final RecordCounter counter;

    private PackedTableHandler(
            NamespaceTableAggsHandleFunction<Long> table, RowType rowType, int rowCountField) {
        this.table = table;
        packer = new Packer(rowType);
        counter = RecordCounter.of(rowCountField);
    }

    @Override
    public RowData getValue(Long namespace) throws Exception {
        packer.packed.reset();
        if (!counter.recordCountIsZero(table.getAccumulators())) {
            table.emitValue(namespace, NO_KEY, packer);
        }
        return GenericRowData.of((Object) packer.packed.toByteArray());
    }

    @Override
    public void open(StateDataViewStore store) throws Exception {
        table.open(store);
    }

    @Override
    public void setAccumulators(Long namespace, RowData accumulators) throws Exception {
        table.setAccumulators(namespace, accumulators);
    }

    @Override
    public void accumulate(RowData row) throws Exception {
        table.accumulate(row);
    }

    @Override
    public void retract(RowData row) throws Exception {
        table.retract(row);
    }

    @Override
    public void merge(Long namespace, RowData other) throws Exception {
        table.merge(namespace, other);
    }

    @Override
    public RowData createAccumulators() throws Exception {
        return table.createAccumulators();
    }

    @Override
    public RowData getAccumulators() throws Exception {
        return table.getAccumulators();
    }

    @Override
    public void cleanup(Long namespace) throws Exception {
        table.cleanup(namespace);
    }

    @Override
    public void close() throws Exception {
        table.close();
    }
}
