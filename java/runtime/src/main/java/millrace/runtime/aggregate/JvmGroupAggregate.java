package millrace.runtime.aggregate;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.RowBytes;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.util.Collector;

/**
 * Runs Flink's generated code for a table aggregate, or a GroupAggregate whose functions lack a
 * kernel, a batch at a time, over native state. Host::CallAggregates in core/host.h has the
 * contract.
 */
final class JvmGroupAggregate implements JvmAggregates {
    /** A call stops early once its reads and writes hold this much. */
    private static final long FULL_BYTES = 16 << 20;

    private static final int GROUP = 0;
    private static final int ROW_BYTES = 1;

    private final JvmGroupAggregateSpec spec;
    private final RuntimeContext context;
    private final OpaqueStates states = new OpaqueStates();
    private final OpaqueValueState<RowData> stored;
    private final BatchRows rows = new BatchRows(RowType.of(new IntType(), new VarBinaryType()));

    /** Of the groups that this call has reached. Each is read once and written once. */
    private final List<RowData> accumulators = new ArrayList<>();

    /** Stands in for the key, which C++ adds. */
    private final GenericRowData position = new GenericRowData(1);

    /** What the last row emitted beyond a full batch, until calls without rows fetch it. */
    private final Queue<RowData> overflow = new ArrayDeque<>();

    private RowDataSerializer changeRows;
    private BatchBuilder changes;

    private final Collector<RowData> collector =
            new Collector<>() {
                @Override
                public void collect(RowData change) {
                    if (changes.isFull()) {
                        overflow.add(changeRows.toBinaryRow(change).copy());
                    } else {
                        changes.add(change);
                    }
                }

                @Override
                public void close() {}
            };

    JvmGroupAggregate(JvmGroupAggregateSpec spec, RuntimeContext context) {
        this.spec = spec;
        this.context = context;
        stored = new OpaqueValueState<>(states, 0, new RowDataSerializer(spec.accumulatorTypes));
    }

    @Override
    public void open() throws Exception {
        List<LogicalType> fields = new ArrayList<>(List.of(new IntType()));
        fields.addAll(spec.resultTypes);
        RowType changeType = RowType.of(fields.toArray(new LogicalType[0]));
        changes = new BatchBuilder(changeType, BatchBuilder.EVERYTHING, BatchRef.MAX_ROWS);
        changeRows = new RowDataSerializer(changeType);
        spec.step.open(
                context.getUserCodeClassLoader(),
                new OpaqueViewStore(spec.stateNames, spec.viewsExpire, false, states, context));
    }

    @Override
    public int apply(BatchRef batch, long statesHandle) throws Exception {
        changes.clear();
        if (batch.size() == 0) {
            return 0;
        }
        rows.pointTo(batch);
        states.enter(statesHandle);
        try {
            int row = 0;
            do {
                apply(row++);
            } while (row < batch.size() && hasRoom());
            store();
            return row;
        } finally {
            states.leave();
            rows.release();
            accumulators.clear();
        }
    }

    @Override
    public BatchRef changes() {
        // Not in apply, where a call without rows has no way to report a failure.
        while (!overflow.isEmpty() && !changes.isFull()) {
            changes.add(overflow.remove());
        }
        return changes.build();
    }

    private boolean hasRoom() {
        return !changes.isFull() && states.heldBytes() < FULL_BYTES;
    }

    private void apply(int row) throws Exception {
        RowData view = rows.view(row);
        int group = view.getInt(GROUP);
        states.setGroup(group);
        if (group == accumulators.size()) {
            accumulators.add(stored.value());
        }
        // The form in which Flink's own operator gets its rows from the network. Functions that
        // compare nested values depend on that.
        RowData input = RowBytes.toRow(view.getBinary(ROW_BYTES), spec.inputArity);
        input.setRowKind(view.getRowKind());
        position.setField(0, row);
        accumulators.set(
                group, spec.step.apply(input, position, accumulators.get(group), collector));
    }

    private void store() throws IOException {
        for (int i = 0; i < accumulators.size(); i++) {
            states.setGroup(i);
            stored.update(accumulators.get(i));
        }
    }

    @Override
    public void close() throws Exception {
        try (BatchBuilder freed = changes) {
            spec.step.close();
        }
    }
}
