package millrace.planner;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.types.logical.RowType;

/**
 * What Flink reads or derives when it builds the operators of some kinds of node, and leaves out of
 * their JSON. Each family is asked about every node, and ignores those of the others.
 */
interface NodeFamily {
    List<NodeFamily> ALL =
            List.of(
                    new StatelessNodes(),
                    new AggregateFacts(),
                    new TableFunctionNodes(),
                    new GroupAggregateNodes(),
                    new TableAggregateNodes(),
                    new WindowNodes(),
                    new GroupWindowNodes(),
                    new OverNodes(),
                    new TimedJoinNodes(),
                    new MultiJoinNodes(),
                    new RankNodes(),
                    new ChangelogNodes(),
                    new MatchNodes());

    /** What to write as the node's JSON, if C++ cannot plan from Flink's. */
    default Optional<Object> rewrite(ExecNode<?> node, FlinkTypeFactory types) {
        return Optional.empty();
    }

    /** Adds the members that the node's planner in C++ reads besides Flink's. */
    default void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {}

    default Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        return Optional.empty();
    }

    /** Adds the serializers of a keyed stage's states, other than its aggregates'. */
    default void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {}

    /** Adds the gauges of the stage's operator that never change, by name. */
    default void addFixedGauges(Stage stage, Map<String, Number> gauges) {}

    static void addRetention(Configuration config, ObjectNode json) {
        json.put(
                "retentionMillis",
                config.get(ExecutionConfigOptions.IDLE_STATE_RETENTION).toMillis());
    }

    static RowType inputOf(ExecNode<?> node) {
        return (RowType) node.getInputEdges().get(0).getOutputType();
    }
}
