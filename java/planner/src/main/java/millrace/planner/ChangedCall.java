package millrace.planner;

import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.types.logical.VarBinaryType;

/**
 * Whether a call of a built-in means something else on the running Flink than on 2.2.1, which the
 * kernels follow. docs/flink-versions.md lists these.
 */
final class ChangedCall {
    private static final Pattern PLAIN_PATTERN = Pattern.compile("[ -~&&[^\\\\\"/]]+");
    private static final Map<String, Integer> DIGITS =
            Map.of("TINYINT", 3, "SMALLINT", 5, "INTEGER", 10, "BIGINT", 19);

    private final String name;
    private final JsonNode operands;
    private final JsonNode result;

    ChangedCall(String name, JsonNode call) {
        this.name = name;
        operands = call.path("operands");
        result = call.path("type");
    }

    boolean differsFromKernel() {
        boolean hasOldPatterns = FlinkLine.V2_2.isRunningBefore(1) || FlinkLine.V1_20.isRunning();
        return (hasOldPatterns && hasSpecialPattern())
                || (FlinkLine.V1_20.isRunning() && differsIn120())
                || (FlinkLine.V2_3.isRunning() && differsIn23());
    }

    /** A backslash was LIKE's default escape, and a literal pattern was escaped twice. */
    private boolean hasSpecialPattern() {
        return name.matches("(NOT )?(LIKE|SIMILAR TO)")
                && (operands.size() != 2 || !PLAIN_PATTERN.matcher(literal(1)).matches());
    }

    private boolean differsIn120() {
        switch (name) {
            case "CAST":
            case "TRY_CAST":
                return holds(result, type -> is(type, "TIME_.*"))
                        || (holds(result, type -> is(type, "(VAR)?CHAR"))
                                && holds(typeOf(0), type -> is(type, "TIMESTAMP.*")))
                        || holds(result, ChangedCall::isLimitedBinary);
            case "+":
            case "-":
            case "*":
            case "/":
            case "%":
            case "MOD":
                return is(result, "DECIMAL") && (mayNotFit(0) || mayNotFit(1));
            case "FLOOR":
            case "CEIL":
                return is(result, "TIMESTAMP_WITH_LOCAL.*")
                        && literal(1).matches("MINUTE|.*SECOND");
            case "TO_TIMESTAMP":
                return operands.size() > 1
                        && !literal(1).matches("[-yMdHmsS:./ ]+|yyyy-MM-dd'T'[HmsS:.]+");
            case "JSON_OBJECT":
            case "JSON_ARRAY":
            case "JSON_STRING":
                return StreamSupport.stream(operands.spliterator(), false)
                        .anyMatch(
                                each ->
                                        holds(
                                                each.path("type"),
                                                type -> is(type, "DECIMAL|FLOAT|DOUBLE")));
            case "ELEMENT":
                return true;
            default:
                return name.matches(
                        "JSON_(VALUE|QUERY|EXISTS|OBJECTAGG.*|ARRAYAGG.*)|IS (NOT )?JSON.*");
        }
    }

    private boolean differsIn23() {
        if (name.equals("TO_TIMESTAMP_LTZ")) {
            return is(typeOf(0), "(VAR)?CHAR")
                    ? operands.size() > 1 && (literal(1).isEmpty() || literal(1).endsWith("SSSS"))
                    : !DIGITS.containsKey(rootOf(typeOf(0)))
                            || (operands.size() > 1 && !literal(1).matches("[03]"));
        }
        // TIME keeps its precision, by which casts, and so comparisons and branches, truncate.
        Predicate<JsonNode> isFineTime =
                type -> is(type, "TIME_.*") && type.path("precision").asInt() > 0;
        return name.matches("(TRY_)?CAST")
                && (holds(result, isFineTime) || holds(typeOf(0), isFineTime));
    }

    /** An integer is first cast to the result's type. */
    private boolean mayNotFit(int operand) {
        int digits = DIGITS.getOrDefault(rootOf(typeOf(operand)), 0);
        if (digits != 0 && !literal(operand).isEmpty()) {
            digits = literal(operand).length();
        }
        return digits > result.path("precision").asInt() - result.path("scale").asInt();
    }

    private JsonNode typeOf(int operand) {
        return operands.path(operand).path("type");
    }

    /** Empty unless it is one. */
    private String literal(int operand) {
        return operands.path(operand).path("value").asText("");
    }

    private static boolean isLimitedBinary(JsonNode type) {
        return is(type, "(VAR)?BINARY")
                && type.path("precision").asInt() < VarBinaryType.MAX_LENGTH;
    }

    private static boolean holds(JsonNode type, Predicate<JsonNode> test) {
        return test.test(type)
                || StreamSupport.stream(type.path("children").spliterator(), false)
                        .anyMatch(child -> holds(child, test));
    }

    private static boolean is(JsonNode type, String roots) {
        return rootOf(type).matches(roots);
    }

    private static String rootOf(JsonNode type) {
        return type.path("type").asText();
    }
}
