package millrace.planner;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.logical.LogicalWindow;
import org.apache.flink.table.planner.plan.logical.SessionGroupWindow;
import org.apache.flink.table.planner.plan.logical.SlidingGroupWindow;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupWindowAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.plan.utils.WindowEmitStrategy;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarBinaryType;

/** The windows of GROUP BY TUMBLE(...) and its kin, and of the Table API. */
final class GroupWindowNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (!(node instanceof StreamExecGroupWindowAggregate)) {
            return;
        }
        json.put("isTableAggregate", isTableAggregate(node));
        if (config.get(WindowEmitStrategy.TABLE_EXEC_EMIT_EARLY_FIRE_ENABLED())) {
            json.put(
                    "earlyFireMillis",
                    config.get(WindowEmitStrategy.TABLE_EXEC_EMIT_EARLY_FIRE_DELAY()).toMillis());
        }
        LogicalWindow window = windowOf(node);
        if (config.get(WindowEmitStrategy.TABLE_EXEC_EMIT_LATE_FIRE_ENABLED())
                && AggregateUtil.isRowtimeAttribute(window.timeAttribute())) {
            json.put(
                    "lateFireMillis",
                    config.get(WindowEmitStrategy.TABLE_EXEC_EMIT_LATE_FIRE_DELAY()).toMillis());
            json.put(
                    "allowedLatenessMillis",
                    WindowEmitStrategy.apply(config, window).getAllowLateness());
        }
    }

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (!(node instanceof StreamExecGroupWindowAggregate)) {
            return Optional.empty();
        }
        RowType input = NodeFamily.inputOf(node);
        boolean retracts = PrivateField.read(node, "needRetraction", Boolean.class);
        boolean[] eachRetracts = new boolean[NodeAggregates.callsOf(node).size()];
        Arrays.fill(eachRetracts, retracts);
        AggregateInfoList infos =
                AggregateUtil.transformToStreamAggregateInfoList(
                        types,
                        input,
                        NodeAggregates.callsOf(node),
                        eachRetracts,
                        retracts,
                        true,
                        true);
        NodeAggregates aggregates = new NodeAggregates("window-aggs", infos, input);
        aggregates.retracts = retracts;
        LogicalWindow window = windowOf(node);
        aggregates.mergesStored =
                window instanceof SessionGroupWindow
                        || (window instanceof SlidingGroupWindow
                                && AggregateUtil.hasTimeIntervalType(
                                        ((SlidingGroupWindow) window).size()));
        int keySize = PrivateField.read(node, "grouping", int[].class).length;
        if (!isTableAggregate(node)) {
            return Optional.of(aggregates.withResults(node, keySize));
        }
        List<RowType.RowField> fields = ((RowType) node.getOutputType()).getFields();
        int properties = PrivateField.read(node, "namedWindowProperties", Object[].class).length;
        aggregates.packedRows = new RowType(fields.subList(keySize, fields.size() - properties));
        aggregates.resultTypes = List.of(new VarBinaryType(VarBinaryType.MAX_LENGTH));
        return Optional.of(aggregates);
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (!(stage.owner instanceof StreamExecGroupWindowAggregate)) {
            return;
        }
        Object stock = ((OneInputTransformation<?, ?>) stage.transformation).getOperator();
        LogicalType[] results = PrivateField.read(stock, "aggResultTypes", LogicalType[].class);
        LogicalType[] properties =
                PrivateField.read(stock, "windowPropertyTypes", LogicalType[].class);
        LogicalType[] fields = Arrays.copyOf(results, results.length + properties.length);
        System.arraycopy(properties, 0, fields, results.length, properties.length);
        states.addValue("previous-aggs", new RowDataSerializer(fields));
    }

    private static LogicalWindow windowOf(ExecNode<?> node) {
        return PrivateField.read(node, "window", LogicalWindow.class);
    }

    private static boolean isTableAggregate(ExecNode<?> node) {
        return AggregateUtil.isTableAggregate(NodeAggregates.callListOf(node));
    }
}
