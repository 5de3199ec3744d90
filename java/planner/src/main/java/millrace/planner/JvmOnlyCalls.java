package millrace.planner;

import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The calls of built-ins, scalar or aggregate, that C++ must leave to the JVM: those that the user
 * has turned off, and those that the running Flink evaluates otherwise than our kernels.
 */
final class JvmOnlyCalls {
    /** There a backslash is LIKE's default escape, and a literal pattern is escaped twice. */
    private static final boolean HAS_OLD_PATTERNS =
            EnvironmentInformation.getVersion().equals("2.2.0");

    private static final Pattern PLAIN_PATTERN = Pattern.compile("[ -~&&[^\\\\\"/]]+");

    private final Set<String> disabled;

    JvmOnlyCalls(Set<String> disabled) {
        this.disabled = disabled;
    }

    void markIn(JsonNode json) {
        if (disabled.isEmpty() && !HAS_OLD_PATTERNS) {
            return;
        }
        // Flink writes a built-in's name as $NAME$VERSION.
        String name = json.path("internalName").asText().replaceAll("^\\$|\\$\\d+$", "");
        if (disabled.contains(name) || (HAS_OLD_PATTERNS && hasOldMeaning(name, json))) {
            ((ObjectNode) json).put("disabled", true);
        }
        json.forEach(this::markIn);
    }

    private static boolean hasOldMeaning(String name, JsonNode call) {
        JsonNode operands = call.path("operands");
        return name.matches("(NOT )?(LIKE|SIMILAR TO)")
                && (operands.size() != 2
                        || !PLAIN_PATTERN
                                .matcher(operands.get(1).path("value").asText(""))
                                .matches());
    }
}
