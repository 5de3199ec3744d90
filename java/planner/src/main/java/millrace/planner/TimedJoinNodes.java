package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.spec.IntervalJoinSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecIntervalJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecTemporalJoin;
import org.apache.flink.table.runtime.operators.join.FlinkJoinType;

/** Interval and temporal joins. */
final class TimedJoinNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecIntervalJoin) {
            json.put(
                    "cleanUpDelayMillis",
                    config.get(
                                    ExecutionConfigOptions
                                            .TABLE_EXEC_INTERVAL_JOIN_MIN_CLEAN_UP_INTERVAL)
                            .toMillis());
        } else if (node instanceof StreamExecTemporalJoin) {
            NodeFamily.addRetention(config, json);
        }
    }

    /** Flink then makes no join, but a union of an operator on each input. */
    static boolean hasEmptyInterval(ExecNode<?> node) {
        return node instanceof StreamExecIntervalJoin
                && QueryGraph.transformationOf(node) instanceof UnionTransformation;
    }

    /** Those two operators. Each pads its rows, or drops them. */
    static List<Stage> unmatchedSides(String name, ExecNode<?> node, NodeWriter writer) {
        FlinkJoinType type =
                PrivateField.read(node, "intervalJoinSpec", IntervalJoinSpec.class)
                        .getJoinSpec()
                        .getJoinType();
        List<Stage> sides = new ArrayList<>();
        for (Transformation<?> side : QueryGraph.transformationOf(node).getInputs()) {
            int input = sides.size();
            ObjectNode json = JsonNodeFactory.instance.objectNode().put("type", "unmatched-side");
            if (input == 0 ? type.isLeftOuter() : type.isRightOuter()) {
                json.put("firstField", input == 0 ? 0 : NodeFamily.inputOf(node).getFieldCount());
            }
            sides.add(new Stage(name, node, side, 1, writer.describe(node, json, input)));
        }
        return sides;
    }
}
