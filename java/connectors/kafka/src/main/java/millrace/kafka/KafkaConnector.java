package millrace.kafka;

import java.util.Map;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.lines.FlinkLine;

/**
 * Claims the tables of Flink's kafka and upsert-kafka connectors. This module names no class of
 * theirs or of Kafka's client: those may be shaded, or lie in the job's jar.
 */
public final class KafkaConnector implements NativeConnector {
    static final String PACKAGE = "org.apache.flink.streaming.connectors.kafka.table.";

    @Override
    public boolean fitsRunningFlink() {
        return true;
    }

    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return isOf(source, "KafkaDynamicSource") ? SourceSwap.claim(source) : Claim.notMine();
    }

    /** Flink 2's json format emits a value's rows inside the block that ignores parse errors. */
    @Override
    public boolean swallowsFailures(TableBoundary source) {
        Map<String, String> options = source.options();
        String prefix = options.containsKey("format") ? "" : "value.";
        return !FlinkLine.V1_20.isRunning()
                && (isOf(source, "KafkaDynamicSource") || isOf(source, "DynamicKafkaTableSource"))
                && "json".equals(options.get(prefix + "format"))
                && Boolean.parseBoolean(options.get(prefix + "json.ignore-parse-errors"));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return isOf(sink, "KafkaDynamicSink") ? SinkSwap.claim(sink) : Claim.notMine();
    }

    private static boolean isOf(TableBoundary boundary, String className) {
        Object table = boundary.table();
        return table != null && table.getClass().getName().equals(PACKAGE + className);
    }
}
