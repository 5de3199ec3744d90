package millrace.planner;

import java.util.Set;
import millrace.runtime.MillraceOptions;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** What lets a user turn off one operator or one function. */
final class Switches {
    static final String OPERATOR_IS_OFF = "it is named in " + MillraceOptions.DISABLED_OPERATORS;

    /** The names under which all native sources, and all native sinks, count as operators. */
    static final String SOURCE = "Source";

    static final String SINK = "Sink";

    private Switches() {}

    /** Tells C++ to leave the calls of these functions, scalar or aggregate, to the JVM. */
    static void markCalls(JsonNode json, Set<String> functions) {
        if (functions.isEmpty()) {
            return;
        }
        // Flink writes a built-in's name as $NAME$VERSION.
        String internalName = json.path("internalName").asText().replaceAll("^\\$|\\$\\d+$", "");
        if (functions.contains(internalName)) {
            ((ObjectNode) json).put("disabled", true);
        }
        json.forEach(child -> markCalls(child, functions));
    }
}
