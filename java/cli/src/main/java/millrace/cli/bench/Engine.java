package millrace.cli.bench;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.util.function.FunctionWithException;

/** In the order of a report's figures. Stock is the same class path without Millrace's jar. */
enum Engine {
    STOCK,
    MILLRACE;

    static Engine named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Millrace goes first: if it falls back, stock's far longer run is not needed. */
    static Map<Engine, Outcome> compare(
            List<Engine> engines, FunctionWithException<Engine, Outcome, Exception> run)
            throws Exception {
        Map<Engine, Outcome> outcomes = new EnumMap<>(Engine.class);
        for (Engine engine : engines.stream().sorted(Comparator.reverseOrder()).toList()) {
            outcomes.put(engine, run.apply(engine));
            if (!(outcomes.get(engine) instanceof Outcome.Measured)) {
                break;
            }
        }
        return outcomes;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
