package millrace.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonSerializer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializerProvider;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.TokenBuffer;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;

/**
 * Flink's JSON for an expression, plus an "id": its place in a list that stays in Java. C++ names
 * by id what it leaves to the JVM, so a user's function need not be serializable as JSON.
 */
final class ExpressionSerializer extends JsonSerializer<RexNode> {
    private final JsonSerializer<Object> stock;

    ExpressionSerializer(ObjectMapper stockMapper) {
        try {
            stock = stockMapper.getSerializerProviderInstance().findValueSerializer(RexNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public void serialize(RexNode node, JsonGenerator generator, SerializerProvider provider)
            throws IOException {
        List<RexNode> expressions = (List<RexNode>) provider.getAttribute(getClass());
        KnownResults known = (KnownResults) provider.getAttribute(KnownResults.class);
        JsonGenerator out = new WithId(generator, expressions.size());
        expressions.add(node);
        if (node instanceof RexCall && isUserFunction(((RexCall) node).getOperator())) {
            out.writeStartObject();
            out.writeStringField("kind", "CALL");
            out.writeStringField("userFunction", ((RexCall) node).getOperator().getName());
            provider.defaultSerializeField("operands", ((RexCall) node).getOperands(), out);
        } else if (node instanceof RexCall && known.has((RexCall) node)) {
            out.writeStartObject();
            known.writeFields((RexCall) node, out, provider);
        } else if (node instanceof RexLiteral && !isWritable(node, provider)) {
            out.writeStartObject();
            out.writeStringField("kind", "OPAQUE_LITERAL");
        } else {
            stock.serialize(node, out, provider);
            return;
        }
        provider.defaultSerializeField("type", node.getType(), out);
        out.writeEndObject();
    }

    @SuppressWarnings("deprecation") // Flink still runs functions of its legacy stack.
    private static boolean isUserFunction(SqlOperator operator) {
        if (operator instanceof SqlAggFunction) {
            return AggregateCallSerializer.isUserFunction((SqlAggFunction) operator);
        }
        return operator instanceof org.apache.flink.table.planner.functions.utils.ScalarSqlFunction
                || (operator instanceof BridgingSqlFunction
                        && !(((BridgingSqlFunction) operator).getDefinition()
                                instanceof BuiltInFunctionDefinition));
    }

    private boolean isWritable(RexNode literal, SerializerProvider provider) {
        try (TokenBuffer discarded = new TokenBuffer(null, false)) {
            stock.serialize(literal, discarded, provider);
            return true;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    /** Adds the id to the first object that it starts. */
    private static final class WithId extends JsonGeneratorDelegate {
        private final int id;
        private boolean written;

        WithId(JsonGenerator out, int id) {
            super(out instanceof WithId ? ((WithId) out).delegate : out);
            this.id = id;
        }

        @Override
        public void writeStartObject() throws IOException {
            super.writeStartObject();
            if (!written) {
                written = true;
                writeNumberField("id", id);
            }
        }
    }
}
