package millrace.runtime;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * A type in the form that C++ reads (Type::FromJson). Flink's own JSON would need a SQL parser
 * there, and cannot express every RAW or structured type.
 */
public final class TypeJson {
    private TypeJson() {}

    public static ObjectNode of(LogicalType declared) {
        LogicalType type = withoutDistinct(declared);
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("type", type.getTypeRoot().name()).put("nullable", type.isNullable());
        if (type.is(LogicalTypeRoot.DECIMAL)) {
            json.put("precision", LogicalTypeChecks.getPrecision(type));
            json.put("scale", LogicalTypeChecks.getScale(type));
        } else if (type.isAnyOf(LogicalTypeFamily.TIME, LogicalTypeFamily.TIMESTAMP)) {
            json.put("precision", LogicalTypeChecks.getPrecision(type));
        } else if (type.isAnyOf(
                LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
            json.put("precision", LogicalTypeChecks.getLength(type));
        }
        if (LogicalTypeChecks.canBeTimeAttributeType(type)
                && LogicalTypeChecks.isTimeAttribute(type)) {
            json.put("kind", LogicalTypeChecks.isRowtimeAttribute(type) ? "ROWTIME" : "PROCTIME");
        }
        if (!type.getChildren().isEmpty()) {
            ArrayNode children = json.putArray("children");
            type.getChildren().forEach(child -> children.add(of(child)));
        }
        if (LogicalTypeChecks.isCompositeType(type)) {
            LogicalTypeChecks.getFieldNames(type).forEach(json.putArray("names")::add);
        }
        return json;
    }

    /** A distinct type's values are those of its source type. */
    public static LogicalType withoutDistinct(LogicalType type) {
        return type instanceof DistinctType
                ? withoutDistinct(((DistinctType) type).getSourceType())
                : type;
    }
}
