package millrace.planner;

import java.util.HashSet;
import java.util.Set;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The calls of built-ins, scalar or aggregate, that C++ must leave to the JVM: those that the user
 * has turned off, and those that the running Flink evaluates otherwise than our kernels.
 */
final class JvmOnlyCalls {
    private final Set<String> disabled;
    private final Set<String> seen = new HashSet<>();

    JvmOnlyCalls(Set<String> disabled) {
        this.disabled = disabled;
    }

    /** The names of all built-ins so far, marked or not. */
    Set<String> seen() {
        return seen;
    }

    void markIn(JsonNode json) {
        JsonNode qualified = json.get("internalName");
        if (qualified != null) {
            // Flink writes a built-in's name as $NAME$VERSION.
            String name = qualified.asText().replaceAll("^\\$|\\$\\d+$", "");
            seen.add(name);
            if (disabled.contains(name) || new ChangedCall(name, json).differsFromKernel()) {
                ((ObjectNode) json).put("disabled", true);
            }
        }
        json.forEach(this::markIn);
    }
}
