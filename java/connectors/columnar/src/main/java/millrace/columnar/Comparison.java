package millrace.columnar;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.columnar.Filter.Test;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;

/** A pushed filter's comparison with a literal, turned so that the literal is on the right. */
public final class Comparison {
    private static final Map<FunctionDefinition, List<Test>> TESTS =
            Map.of(
                    EQUALS, List.of(Test.EQUAL),
                    NOT_EQUALS, List.of(Test.LESS, Test.GREATER),
                    LESS_THAN, List.of(Test.LESS),
                    LESS_THAN_OR_EQUAL, List.of(Test.LESS_OR_EQUAL),
                    GREATER_THAN, List.of(Test.GREATER),
                    GREATER_THAN_OR_EQUAL, List.of(Test.GREATER_OR_EQUAL));

    private static final Map<FunctionDefinition, FunctionDefinition> MIRRORED =
            Map.of(
                    LESS_THAN, GREATER_THAN,
                    LESS_THAN_OR_EQUAL, GREATER_THAN_OR_EQUAL,
                    GREATER_THAN, LESS_THAN,
                    GREATER_THAN_OR_EQUAL, LESS_THAN_OR_EQUAL);

    public final ResolvedExpression subject;

    /** It holds if one of them does. */
    public final List<Test> tests;

    public final ValueLiteralExpression literal;

    private Comparison(
            ResolvedExpression subject, FunctionDefinition function, ResolvedExpression literal) {
        this.subject = subject;
        tests = TESTS.get(function);
        this.literal = (ValueLiteralExpression) literal;
    }

    /** Empty for any other call. */
    public static Optional<Comparison> of(CallExpression call) {
        FunctionDefinition function = call.getFunctionDefinition();
        if (!TESTS.containsKey(function)) {
            return Optional.empty();
        }
        ResolvedExpression left = call.getResolvedChildren().get(0);
        ResolvedExpression right = call.getResolvedChildren().get(1);
        if (right instanceof ValueLiteralExpression) {
            return Optional.of(new Comparison(left, function, right));
        }
        FunctionDefinition mirrored = MIRRORED.getOrDefault(function, function);
        return left instanceof ValueLiteralExpression
                ? Optional.of(new Comparison(right, mirrored, left))
                : Optional.empty();
    }
}
