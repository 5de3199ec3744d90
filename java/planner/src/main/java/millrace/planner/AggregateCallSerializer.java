package millrace.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonSerializer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializerProvider;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;

/**
 * Flink's JSON for an aggregate call, except that a user's function is only a name. Flink cannot
 * write one that is anonymous or of its legacy stack.
 */
final class AggregateCallSerializer extends JsonSerializer<AggregateCall> {
    private final JsonSerializer<Object> stock;

    AggregateCallSerializer(ObjectMapper stockMapper) {
        try {
            stock =
                    stockMapper
                            .getSerializerProviderInstance()
                            .findValueSerializer(AggregateCall.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void serialize(AggregateCall call, JsonGenerator out, SerializerProvider provider)
            throws IOException {
        if (!isUserFunction(call.getAggregation())) {
            stock.serialize(call, out, provider);
            return;
        }
        provider.defaultSerializeValue(ofUserFunction(call), out);
    }

    static ObjectNode ofUserFunction(AggregateCall call) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("userFunction", call.getAggregation().getName());
        json.set("argList", NodeWriter.toTree(call.getArgList()));
        return json.put("filterArg", call.filterArg).put("distinct", call.isDistinct());
    }

    @SuppressWarnings("deprecation") // Flink still runs functions of its legacy stack.
    static boolean isUserFunction(SqlAggFunction function) {
        return function instanceof org.apache.flink.table.planner.functions.utils.AggSqlFunction
                || (function instanceof BridgingSqlAggFunction
                        && !(((BridgingSqlAggFunction) function).getDefinition()
                                instanceof BuiltInFunctionDefinition));
    }
}
