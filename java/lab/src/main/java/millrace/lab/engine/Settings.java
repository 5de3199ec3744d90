package millrace.lab.engine;

import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;

/** The options of a session that change what an expression gives. */
public record Settings(ZoneId zone, boolean legacyCast) {
    public static final Settings PLAIN = new Settings(ZoneId.of("UTC"), false);

    public Map<String, String> options() {
        return new TreeMap<>(
                Map.of(
                        "table.local-time-zone",
                        zone.getId(),
                        "table.exec.legacy-cast-behaviour",
                        legacyCast ? "ENABLED" : "DISABLED"));
    }
}
