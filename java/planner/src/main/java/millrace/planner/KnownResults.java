package millrace.planner;

import java.io.IOException;
import java.util.List;
import millrace.runtime.TypeJson;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializerProvider;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.planner.utils.InternalConfigOptions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Gives a call of TYPEOF or CURRENT_DATABASE its result, which only the planner knows, as a last
 * operand. C++ must still evaluate the other operands, which may fail.
 */
final class KnownResults {
    private static final int NO_ID = -1;

    private final String database;

    KnownResults(ReadableConfig config) {
        database = config.get(InternalConfigOptions.TABLE_QUERY_CURRENT_DATABASE);
    }

    boolean has(RexCall call) {
        return isTypeOf(call)
                || (call.getOperator() == FlinkSqlOperatorTable.CURRENT_DATABASE
                        && database != null);
    }

    private static boolean isTypeOf(RexCall call) {
        return call.getOperator() instanceof BridgingSqlFunction
                && ((BridgingSqlFunction) call.getOperator()).getDefinition()
                        == BuiltInFunctionDefinitions.TYPE_OF;
    }

    /** All but the call's type. */
    void writeFields(RexCall call, JsonGenerator out, SerializerProvider provider)
            throws IOException {
        out.writeStringField("kind", "CALL");
        out.writeStringField("internalName", "$" + call.getOperator().getName() + "$1");
        out.writeArrayFieldStart("operands");
        for (RexNode operand : call.getOperands()) {
            provider.defaultSerializeValue(operand, out);
        }
        out.writeStartObject();
        out.writeNumberField("id", NO_ID);
        out.writeStringField("kind", "LITERAL");
        out.writeStringField("value", isTypeOf(call) ? typeName(call.getOperands()) : database);
        provider.defaultSerializeField("type", TypeJson.of(VarCharType.STRING_TYPE), out);
        out.writeEndObject();
        out.writeEndArray();
    }

    private static String typeName(List<RexNode> operands) {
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
