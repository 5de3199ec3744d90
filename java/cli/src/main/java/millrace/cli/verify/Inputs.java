package millrace.cli.verify;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import millrace.cli.TableCreations;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

/** Gives every run of a job the same bounded input, and keeps its sources from committing. */
final class Inputs {
    private static final String AUTO_COMMIT = "enable.auto.commit";
    private static final Set<String> FIXED_STARTS =
            Set.of("earliest-offset", "timestamp", "specific-offsets");
    private static final Set<String> FIXED_ENDS = Set.of("timestamp", "specific-offsets");

    private static final String HOW_TO_BOUND =
            "Give its table, or an OPTIONS hint, the connector's option for that: 'scan.bounded.mode'"
                    + " for Kafka, 'number-of-rows' for datagen, 'streaming' = 'false' for Iceberg,"
                    + " 'scan.bounded' = 'true' for Paimon, 'scan.mode' = 'snapshot' for Delta.";

    private Inputs() {}

    /**
     * @param endMillis Kafka's messages from this time on are left out
     */
    static CreateTableOperation bounded(CreateTableOperation create, long endMillis) {
        CatalogTable table = TableCreations.tableOf(create);
        Map<String, String> options = new HashMap<>(table.getOptions());
        String connector = options.getOrDefault("connector", "");
        if (connector.equals("filesystem")) {
            options.remove("source.monitor-interval");
        } else if (connector.equals("kafka") || connector.equals("upsert-kafka")) {
            boundKafka(options, endMillis);
        }
        return TableCreations.of(
                create.getTableIdentifier(),
                table.copy(options),
                create.isIgnoreIfExists(),
                create.isTemporary());
    }

    /** A group's offsets and a topic's end move while the runs take turns. */
    private static void boundKafka(Map<String, String> options, long endMillis) {
        options.put("properties." + AUTO_COMMIT, "false");
        if (options.get("connector").equals("kafka")
                && !FIXED_STARTS.contains(options.getOrDefault("scan.startup.mode", ""))) {
            options.put("scan.startup.mode", "earliest-offset");
        }
        if (!FIXED_ENDS.contains(options.getOrDefault("scan.bounded.mode", ""))) {
            options.put("scan.bounded.mode", "timestamp");
            options.put("scan.bounded.timestamp-millis", String.valueOf(endMillis));
        }
    }

    /** Covers the tables of catalogs, and hints, too. */
    static void requireSafe(List<Transformation<?>> sinks) {
        for (Transformation<?> sink : sinks) {
            for (Transformation<?> source : sink.getTransitivePredecessors()) {
                if (source instanceof WithBoundedness bounds
                        && bounds.getBoundedness() != Boundedness.BOUNDED) {
                    throw new ValidationException(
                            "The source " + nameOf(source) + " is unbounded. " + HOW_TO_BOUND);
                }
                if (source instanceof SourceTransformation<?, ?, ?> scan
                        && commitsByItself(scan.getSource())) {
                    throw new ValidationException(
                            "The source %s would commit offsets. Set 'properties.%s' to 'false'."
                                    .formatted(nameOf(source), AUTO_COMMIT));
                }
            }
        }
    }

    private static String nameOf(Transformation<?> source) {
        return source.getName().replaceFirst("\\[\\d+]$", "");
    }

    private static boolean commitsByItself(Object source) {
        try {
            for (Field field : source.getClass().getDeclaredFields()) {
                if (field.getType() == Properties.class) {
                    field.setAccessible(true);
                    if (field.get(source) instanceof Properties properties
                            && "true".equalsIgnoreCase(properties.getProperty(AUTO_COMMIT))) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
