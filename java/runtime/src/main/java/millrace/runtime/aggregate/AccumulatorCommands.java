package millrace.runtime.aggregate;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.RowBytes;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.NamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.RecordEqualiser;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.util.IOUtils;

/**
 * Carries out what operators/aggregate/jvm_accumulators.cc asks of Flink's generated handlers. A
 * command is a verb, a group, another number and bytes. An answer is a number and bytes. The
 * handlers' namespaces are the numbers of OpaqueStates' groups, or null for views in memory.
 */
final class AccumulatorCommands implements JvmAggregates {
    private enum Verb {
        /** Replaces the groups with so many empty ones. */
        START_HELD,
        START_STORED,
        /** The other number is that of a held accumulator. */
        LOAD_HELD,
        LOAD_STORED,
        ACCUMULATE,
        RETRACT,
        MERGE_HELD,
        /** The other number says where the views of the merged row are. */
        MERGE_STORED,
        MERGE_PARTIAL,
        /** Merges the held accumulator that the bytes number into the other number's views. */
        MERGE_INCREMENT,
        CLEAR_VIEWS,
        RELEASE,
        /** Answers with the number under which the group is now held. */
        HOLD,
        STORE,
        /** Answers with 1 if the result differs from the group's last, and with the result. */
        RESULT,
        ROW_COUNT,
        PARTIAL
    }

    private static final class Group {
        Long place;
        RowData accumulator;
        NamespaceAggsHandleFunction<Long> handler;
        int heldNumber = -1;
        RowData result;
    }

    private static final Verb[] VERBS = Verb.values();
    private static final byte[] NO_BYTES = {};

    private final AccumulatorsSpec spec;
    private final RuntimeContext context;
    private final OpaqueStates states = new OpaqueStates();
    private final BatchRows commands =
            new BatchRows(
                    RowType.of(new IntType(), new IntType(), new IntType(), new VarBinaryType()));
    private final RowDataSerializer storedRows;
    private final RowDataSerializer partialRows;
    private final RowDataSerializer resultRows;
    private final List<AutoCloseable> opened = new ArrayList<>();

    private final List<Group> groups = new ArrayList<>();
    private final List<RowData> heldAccumulators = new ArrayList<>();

    private NamespaceAggsHandleFunction<Long> stored;
    private NamespaceAggsHandleFunction<Long> merger;
    private NamespaceAggsHandleFunction<Long> held;
    private RecordEqualiser equaliser;
    private BatchBuilder answers;

    /** The group whose accumulator is inside its handler. */
    private Group current;

    AccumulatorCommands(AccumulatorsSpec spec, RuntimeContext context) {
        this.spec = spec;
        this.context = context;
        storedRows = new RowDataSerializer(spec.storedType);
        partialRows = new RowDataSerializer(spec.partialType);
        resultRows = new RowDataSerializer(spec.resultType);
    }

    @Override
    public void open() throws Exception {
        answers =
                new BatchBuilder(
                        RowType.of(new BigIntType(), new VarBinaryType()),
                        BatchBuilder.EVERYTHING,
                        BatchRef.MAX_ROWS);
        opened.add(answers);
        ClassLoader loader = context.getUserCodeClassLoader();
        equaliser = spec.equaliser == null ? null : spec.equaliser.newInstance(loader);
        stored =
                spec.incremental == null
                        ? openOr(spec.stored, null)
                        : open(
                                new IncrementalHandler(
                                        spec.incremental.newInstance(loader), states),
                                false);
        merger = openOr(spec.merger, stored);
        held = openOr(spec.held, stored);
    }

    private NamespaceAggsHandleFunction<Long> openOr(
            GeneratedNamespaceAggsHandleFunction<Long> code,
            NamespaceAggsHandleFunction<Long> otherwise)
            throws Exception {
        return code == null
                ? otherwise
                : open(code.newInstance(context.getUserCodeClassLoader()), true);
    }

    private NamespaceAggsHandleFunction<Long> open(
            NamespaceAggsHandleFunction<Long> handler, boolean isNamespaced) throws Exception {
        opened.add(handler::close);
        handler.open(
                new OpaqueViewStore(
                        spec.viewNames, spec.viewsExpire, isNamespaced, states, context));
        return handler;
    }

    @Override
    public int apply(BatchRef batch, long statesHandle) throws Exception {
        answers.clear();
        commands.pointTo(batch);
        states.enter(statesHandle);
        try {
            int row = 0;
            do {
                RowData command = commands.view(row++);
                run(
                        VERBS[command.getInt(0)],
                        command.getInt(1),
                        command.getInt(2),
                        command.getBinary(3));
            } while (row < batch.size() && !answers.isFull());
            leaveHandler();
            return row;
        } finally {
            states.leave();
            commands.release();
        }
    }

    @Override
    public BatchRef changes() {
        return answers.build();
    }

    private void run(Verb verb, int group, int other, byte[] bytes) throws Exception {
        switch (verb) {
            case START_HELD:
            case START_STORED:
                start(group, verb == Verb.START_STORED);
                break;
            case RELEASE:
                heldAccumulators.clear();
                break;
            case PARTIAL:
                answer(0, RowBytes.of(heldAccumulators.get(other), partialRows));
                break;
            default:
                run(verb, groups.get(group), other, bytes);
        }
    }

    private void start(int count, boolean areStored) {
        current = null;
        groups.clear();
        for (long number = 0; number < count; number++) {
            Group group = new Group();
            group.place = areStored ? number : null;
            group.handler = areStored ? stored : held;
            groups.add(group);
        }
    }

    private void run(Verb verb, Group group, int other, byte[] bytes) throws Exception {
        switch (verb) {
            case LOAD_HELD:
                group.accumulator = heldAccumulators.get(other);
                group.heldNumber = other;
                break;
            case LOAD_STORED:
                group.accumulator = RowBytes.toRow(bytes, storedRows.getArity());
                break;
            case ACCUMULATE:
                enter(group, group.handler).accumulate(RowBytes.toRow(bytes, spec.inputArity));
                break;
            case RETRACT:
                enter(group, group.handler).retract(RowBytes.toRow(bytes, spec.inputArity));
                break;
            case MERGE_HELD:
                enter(group, group.handler).merge(group.place, heldAccumulators.get(other));
                break;
            case MERGE_STORED:
                enter(group, merger)
                        .merge((long) other, RowBytes.toRow(bytes, storedRows.getArity()));
                break;
            case MERGE_PARTIAL:
                enter(group, group.handler)
                        .merge(group.place, RowBytes.toRow(bytes, partialRows.getArity()));
                break;
            case MERGE_INCREMENT:
                int number = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt();
                enter(group, stored).merge((long) other, heldAccumulators.get(number));
                break;
            case CLEAR_VIEWS:
                leaveHandler();
                group.handler.cleanup(group.place);
                break;
            default:
                answer(verb, group);
        }
    }

    private void answer(Verb verb, Group group) throws Exception {
        if (verb == Verb.RESULT) {
            RowData result = enter(group, group.handler).getValue(group.place);
            boolean differs =
                    equaliser != null
                            && group.result != null
                            && !equaliser.equals(group.result, result);
            group.result = result;
            answer(differs ? 1 : 0, RowBytes.of(result, resultRows));
            return;
        }
        if (group.accumulator == null) {
            enter(group, group.handler);
        }
        leaveHandler();
        if (verb == Verb.STORE) {
            answer(0, RowBytes.of(group.accumulator, storedRows));
        } else if (verb == Verb.ROW_COUNT) {
            answer(group.accumulator.getLong(spec.rowCountField), NO_BYTES);
        } else {
            if (group.heldNumber < 0) {
                group.heldNumber = heldAccumulators.size();
                heldAccumulators.add(null);
            }
            heldAccumulators.set(group.heldNumber, group.accumulator);
            answer(group.heldNumber, NO_BYTES);
        }
    }

    private void answer(long number, byte[] bytes) {
        answers.add(GenericRowData.of(number, bytes));
    }

    private NamespaceAggsHandleFunction<Long> enter(
            Group group, NamespaceAggsHandleFunction<Long> handler) throws Exception {
        if (group != current || handler != group.handler) {
            leaveHandler();
            if (group.accumulator == null) {
                group.accumulator = handler.createAccumulators();
            }
            handler.setAccumulators(group.place, group.accumulator);
            group.handler = handler;
            current = group;
        }
        return handler;
    }

    private void leaveHandler() throws Exception {
        if (current != null) {
            current.accumulator = current.handler.getAccumulators();
            current = null;
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(opened);
    }
}
