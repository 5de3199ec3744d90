package millrace.planner;

import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import millrace.runtime.PrivateField;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.runtime.operators.sink.RowKindSetter;
import org.apache.flink.table.runtime.operators.sink.StreamRecordTimestampInserter;
import org.apache.flink.table.runtime.operators.sink.constraint.ConstraintEnforcer;
import org.apache.flink.table.runtime.operators.sink.constraint.ConstraintEnforcerExecutor;

/**
 * The operators that Flink's planner puts in front of a sink. They have no node of their own in a
 * compiled plan, so they are described from their fields, as nodes of made-up types.
 */
final class SinkOperators {
    private static final Map<String, String> LENGTH_KINDS =
            Map.of(
                    "CharLengthConstraint",
                    "CHAR_LENGTH",
                    "BinaryLengthConstraint",
                    "BINARY_LENGTH");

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
                operator instanceof ConstraintEnforcer
                        || operator instanceof StreamRecordTimestampInserter
                        || operator instanceof RowKindSetter
                        || ChangelogNodes.isMaterializer(operator);
        return added ? operator : null;
    }

    /** Whether it is the planner's exchange by primary key. A sink's own keyBy has another name. */
    static boolean isKeyedShuffle(Transformation<?> transformation) {
        return transformation instanceof PartitionTransformation
                && transformation.getName().matches("Partitioner(\\[\\d+])?");
    }

    static ObjectNode toJson(Object operator, boolean objectRows) {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        if (operator instanceof StreamRecordTimestampInserter) {
            node.put("type", "sink-rowtime-inserter");
            node.put("rowtimeIndex", PrivateField.read(operator, "rowtimeIndex", Integer.class));
        } else if (operator instanceof ConstraintEnforcer) {
            node.put("type", "sink-constraint-enforcer");
            node.put("objectRows", objectRows);
            describeAll(
                    PrivateField.read(operator, "executor", ConstraintEnforcerExecutor.class)
                            .getConstraints(),
                    node.putArray("constraints"));
        } else {
            node.put("type", operator.getClass().getSimpleName());
        }
        return node;
    }

    private static void describeAll(Object[] constraints, ArrayNode json) {
        for (Object constraint : constraints) {
            describe(constraint, json.addObject());
        }
    }

    private static void describe(Object constraint, ObjectNode json) {
        String className = constraint.getClass().getSimpleName();
        if (className.equals("NotNullConstraint")) {
            json.put("kind", "NOT_NULL");
            copy(constraint, "enforcementStrategy", json, "strategy");
            copy(constraint, "notNullFieldIndices", json, "fields");
            copy(constraint, "notNullFieldNames", json, "names");
        } else if (LENGTH_KINDS.containsKey(className)) {
            json.put("kind", LENGTH_KINDS.get(className));
            boolean chars = className.startsWith("Char");
            copy(
                    constraint,
                    chars ? "enforcementStrategy" : "typeLengthEnforcementStrategy",
                    json,
                    "strategy");
            copy(constraint, "fieldIndices", json, "fields");
            copy(constraint, "fieldNames", json, "names");
            copy(constraint, "fieldLengths", json, "lengths");
            BitSet pads = PrivateField.read(constraint, "fieldCouldPad", BitSet.class);
            ArrayNode couldPad = json.putArray("couldPad");
            for (int i = 0; i < json.get("fields").size(); i++) {
                couldPad.add(pads.get(i));
            }
        } else {
            String holder = className.replaceAll("^Nested|Constraint$", "");
            json.put("kind", holder.toUpperCase(Locale.ROOT));
            copy(constraint, "nested" + holder + "FieldIndices", json, "fields");
            copy(constraint, "nested" + holder + "FieldNames", json, "names");
            String lists =
                    holder.equals("Row") ? "nestedRowConstraints" : "nestedElementsConstraints";
            ArrayNode nested = json.putArray("nested");
            for (Object[] inner : PrivateField.read(constraint, lists, Object[][].class)) {
                describeAll(inner, nested.addArray());
            }
        }
    }

    private static void copy(Object owner, String field, ObjectNode json, String member) {
        json.set(member, NodeWriter.toTree(PrivateField.read(owner, field, Object.class)));
    }
}
