package millrace.planner;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import millrace.runtime.PrivateField;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.runtime.operators.sink.constraint.ConstraintEnforcerExecutor;

/** What a sink's ConstraintEnforcer checks, as plan/stateless_planners.cc reads it. */
final class SinkConstraints {
    private static final Map<String, String> LENGTH_KINDS =
            Map.of(
                    "CharLengthConstraint",
                    "CHAR_LENGTH",
                    "BinaryLengthConstraint",
                    "BINARY_LENGTH");

    private SinkConstraints() {}

    static void describe(Object enforcer, ObjectNode node) {
        ArrayNode constraints = node.putArray("constraints");
        if (FlinkLine.V1_20.isRunning()) {
            node.put("throwsTableException", true);
            describeFlat(enforcer, "notNull", "NOT_NULL", constraints);
            describeFlat(enforcer, "char", "CHAR_LENGTH", constraints);
            describeFlat(enforcer, "binary", "BINARY_LENGTH", constraints);
            return;
        }
        if (FlinkLine.V2_3.isRunning()) {
            node.put("skipsNulls", true);
        }
        describeAll(
                PrivateField.read(enforcer, "executor", ConstraintEnforcerExecutor.class)
                        .getConstraints(),
                constraints);
    }

    /** In 1.20 the operator has fields for each kind, which start with that prefix. */
    private static void describeFlat(Object enforcer, String prefix, String kind, ArrayNode to) {
        int[] fields = PrivateField.read(enforcer, prefix + "FieldIndices", int[].class);
        if (fields == null) {
            return;
        }
        ObjectNode json = to.addObject().put("kind", kind).set("fields", NodeWriter.toTree(fields));
        String[] all = PrivateField.read(enforcer, "allFieldNames", String[].class);
        ArrayNode names = json.putArray("names");
        Arrays.stream(fields).forEach(field -> names.add(all[field]));
        if (kind.equals("NOT_NULL")) {
            copy(enforcer, "notNullEnforcer", json, "strategy");
            return;
        }
        copy(enforcer, "typeLengthEnforcer", json, "strategy");
        copy(enforcer, prefix + "FieldLengths", json, "lengths");
        copyPads(enforcer, prefix + "FieldCouldPad", json);
    }

    private static void copyPads(Object owner, String field, ObjectNode json) {
        BitSet pads = PrivateField.read(owner, field, BitSet.class);
        ArrayNode couldPad = json.putArray("couldPad");
        for (int i = 0; i < json.get("fields").size(); i++) {
            couldPad.add(pads.get(i));
        }
    }

    private static void describeAll(Object[] constraints, ArrayNode json) {
        for (Object constraint : constraints) {
            describeOne(constraint, json.addObject());
        }
    }

    private static void describeOne(Object constraint, ObjectNode json) {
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
            copyPads(constraint, "fieldCouldPad", json);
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
