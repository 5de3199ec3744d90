package millrace.planner;

import java.io.IOException;
import java.util.List;
import millrace.runtime.TypeJson;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializerProvider;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Gives a call of TYPEOF its result as a last operand. C++ knows too little of a type to name it,
 * but must still evaluate the other operands, which may fail.
 */
final class TypeOfCalls {
    private static final int NO_ID = -1;

    private TypeOfCalls() {}

    static boolean isOne(RexCall call) {
        return call.getOperator() instanceof BridgingSqlFunction
                && ((BridgingSqlFunction) call.getOperator()).getDefinition()
                        == BuiltInFunctionDefinitions.TYPE_OF;
    }

    /** All but the call's type. */
    static void writeFields(RexCall call, JsonGenerator out, SerializerProvider provider)
            throws IOException {
        out.writeStringField("kind", "CALL");
        out.writeStringField("internalName", BuiltInFunctionDefinitions.TYPE_OF.getQualifiedName());
        out.writeArrayFieldStart("operands");
        for (RexNode operand : call.getOperands()) {
            provider.defaultSerializeValue(operand, out);
        }
        out.writeStartObject();
        out.writeNumberField("id", NO_ID);
        out.writeStringField("kind", "LITERAL");
        out.writeStringField("value", result(call.getOperands()));
        provider.defaultSerializeField("type", TypeJson.of(VarCharType.STRING_TYPE), out);
        out.writeEndObject();
        out.writeEndArray();
    }

    private static String result(List<RexNode> operands) {
        LogicalType type = FlinkTypeFactory.toLogicalType(operands.get(0).getType());
        if (operands.size() == 1 || !operands.get(1).isAlwaysTrue()) {
            return type.asSummaryString();
        }
        try {
            return type.asSerializableString();
        } catch (TableException e) {
            return null;
        }
    }
}
