package millrace.planner;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Predicate;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The native connectors in our jar. One that fails costs a row edge, never the query. */
final class Connectors {
    private static final Logger LOG = LoggerFactory.getLogger(Connectors.class);
    private static final List<NativeConnector> ALL = load();

    private Connectors() {}

    /** The first answer that is not "not mine". */
    static <T> Claim<T> offer(Function<NativeConnector, Claim<T>> question) {
        for (NativeConnector connector : ALL) {
            try {
                Claim<T> claim = question.apply(connector);
                if (claim.value().isPresent() || claim.reason().isPresent()) {
                    return claim;
                }
            } catch (LinkageError e) {
                LOG.debug("Flink's classes for {} are absent.", connector.getClass(), e);
            } catch (RuntimeException e) {
                LOG.warn("{} could not examine a table.", connector.getClass(), e);
                return Claim.declined("the table could not be examined: " + e);
            }
        }
        return Claim.notMine();
    }

    static boolean any(Predicate<NativeConnector> question) {
        return ALL.stream().anyMatch(question);
    }

    private static List<NativeConnector> load() {
        List<NativeConnector> connectors = new ArrayList<>();
        Iterator<NativeConnector> found =
                ServiceLoader.load(NativeConnector.class, NativeConnector.class.getClassLoader())
                        .iterator();
        while (true) {
            try {
                if (!found.hasNext()) {
                    return connectors;
                }
                Optional.of(found.next())
                        .filter(NativeConnector::fitsRunningFlink)
                        .ifPresent(connectors::add);
            } catch (ServiceConfigurationError | LinkageError e) {
                LOG.debug("A native connector is unavailable.", e);
            }
        }
    }
}
