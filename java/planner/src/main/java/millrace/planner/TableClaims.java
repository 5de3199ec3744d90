package millrace.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import millrace.runtime.MillraceOptions;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.api.dag.Transformation;

/**
 * What the native connectors answer for a query's tables. Nothing is installed, but the exchange of
 * a sink that takes batches through it is added to the query's exchanges.
 */
final class TableClaims {
    static final String SOURCE = "Source";
    static final String SINK = "Sink";

    final Map<Transformation<?>, NativeSource> sources = new IdentityHashMap<>();

    /** Those that take batches, by their writers. */
    final Map<Transformation<?>, NativeSink> sinks = new IdentityHashMap<>();

    final List<NativeSink> sinksOfRows = new ArrayList<>();

    private final QueryGraph query;
    private final Set<String> disabled;
    private final Set<Transformation<?>> producers =
            Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Transformation<?>, String> declined = new IdentityHashMap<>();

    /** A sink is offered only if one of the stages, or a claimed source, feeds it. */
    TableClaims(QueryGraph query, List<Stage> stages, MillraceOptions options) {
        this.query = query;
        disabled = options.disabledOperators();
        stages.forEach(stage -> producers.add(stage.transformation));
        query.sources.forEach(this::claimSource);
        producers.addAll(sources.keySet());
        query.sinks.forEach(this::claimSink);
    }

    /** Why a source emits rows, or a sink's first transformation takes them. May be null. */
    String whyRows(Transformation<?> end) {
        return declined.get(end);
    }

    /** Null unless the consumer is a claimed sink with a partitioner of its own. */
    SinkExchange exchangeOf(Transformation<?> consumer) {
        return sinks.containsKey(consumer) ? sinks.get(consumer).exchange() : null;
    }

    private void claimSource(TableBoundary table) {
        Claim<NativeSource> claim = offer(SOURCE, connector -> connector.claimSource(table));
        claim.reason().ifPresent(reason -> declined.put(table.transformation(), reason));
        claim.value().ifPresent(source -> sources.put(table.transformation(), source));
    }

    private void claimSink(TableBoundary table) {
        Transformation<?> writer = table.transformation();
        Transformation<?> entry = query.sinkExchanges.getOrDefault(writer, writer);
        List<Feed> feeds = Feed.into(entry.getInputs().get(0), query);
        if (feeds.stream().noneMatch(feed -> producers.contains(feed.producer))) {
            return;
        }
        Claim<NativeSink> claim = offer(SINK, connector -> connector.claimSink(table));
        claim.reason().ifPresent(reason -> declined.put(entry, reason));
        NativeSink sink = claim.value().orElse(null);
        if (sink == null) {
            return;
        }
        if (sink.rowEdge().isPresent()) {
            declined.put(entry, sink.rowEdge().get());
            sinksOfRows.add(sink);
            return;
        }
        if (entry != writer) {
            if (sink.exchange() == null) {
                declined.put(entry, "the sink has a partitioner of its own");
                return;
            }
            query.exchanges.put(entry, null);
        }
        sinks.put(writer, sink);
    }

    /** A user turns off all native sources, or all sinks, by the name of that role. */
    private <T> Claim<T> offer(String role, Function<NativeConnector, Claim<T>> question) {
        Claim<T> claim = Connectors.offer(question);
        return claim.value().isPresent() && disabled.contains(role)
                ? Claim.declined(role + " is named in " + MillraceOptions.DISABLED_OPERATORS)
                : claim;
    }
}
