package millrace.planner;

import millrace.runtime.PrivateField;
import millrace.runtime.lines.ByName;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.runtime.operators.sink.RowKindSetter;
import org.apache.flink.table.runtime.operators.sink.StreamRecordTimestampInserter;

/**
 * The operators that Flink's planner puts in front of a sink. They have no node of their own in a
 * compiled plan, so they are described from their fields, as nodes of made-up types.
 */
final class SinkOperators {
    private SinkOperators() {}

    /** The transformation's operator if it is one of these, or null. */
    static Object addedByPlanner(Transformation<?> transformation) {
        if (!(transformation instanceof OneInputTransformation)) {
            return null;
        }
        StreamOperatorFactory<?> factory =
                ((OneInputTransformation<?, ?>) transformation).getOperatorFactory();
        if (!(factory instanceof SimpleOperatorFactory)) {
            return null;
        }
        Object operator = ((SimpleOperatorFactory<?>) factory).getOperator();
        boolean added =
                ByName.isA(operator, "ConstraintEnforcer")
                        || operator instanceof StreamRecordTimestampInserter
                        || operator instanceof RowKindSetter
                        || ByName.isA(operator, "WatermarkTimestampAssigner")
                        || ByName.isA(operator, "WatermarkCompactingSinkMaterializer")
                        || ChangelogNodes.isMaterializer(operator);
        return added ? operator : null;
    }

    /** Whether it is the planner's exchange by primary key. A sink's own keyBy has another name. */
    static boolean isKeyedShuffle(Transformation<?> transformation) {
        return transformation instanceof PartitionTransformation
                && transformation.getName().matches("Partitioner(\\[\\d+])?");
    }

    static ObjectNode toJson(
            Object operator, ExecNode<?> sink, int[] primaryKey, TableConfig config) {
        boolean objectRows =
                config.get(PipelineOptions.OPERATOR_CHAINING) && RowForms.receivesObjects(sink);
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        if (operator instanceof StreamRecordTimestampInserter) {
            node.put("type", "sink-rowtime-inserter");
            node.put("rowtimeIndex", PrivateField.read(operator, "rowtimeIndex", Integer.class));
        } else if (ByName.isA(operator, "ConstraintEnforcer")) {
            node.put("type", "sink-constraint-enforcer");
            node.put("objectRows", objectRows);
            SinkConstraints.describe(operator, node);
        } else {
            node.put("type", operator.getClass().getSimpleName());
        }
        node.put("objectNestedRows", objectRows && RowForms.nestsObjects(sink));
        if (ChangelogNodes.isMaterializer(operator)) {
            ChangelogNodes.describe(operator, sink, primaryKey, config, node);
        }
        return node;
    }
}
