package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformationWrapper;

/** One stream into an operator's input, seen through the query's unions and exchanges. */
final class Feed {
    final Transformation<?> producer;

    /** The exchange nearest to the consumer, which is the one that Flink applies; or null. */
    final PartitionTransformation<?> exchange;

    /** Null unless the exchange is by hash. */
    final int[] hashKeys;

    private Feed(Transformation<?> producer, PartitionTransformation<?> exchange, int[] hashKeys) {
        this.producer = producer;
        this.exchange = exchange;
        this.hashKeys = hashKeys;
    }

    /** In the order in which Flink adds their edges, which operator IDs depend on. */
    static List<Feed> into(Transformation<?> input, QueryGraph query) {
        List<Feed> feeds = new ArrayList<>();
        collect(input, null, query, feeds);
        return feeds;
    }

    private static void collect(
            Transformation<?> next,
            PartitionTransformation<?> exchange,
            QueryGraph query,
            List<Feed> feeds) {
        if (query.exchanges.containsKey(next)) {
            PartitionTransformation<?> nearest =
                    exchange != null ? exchange : (PartitionTransformation<?>) next;
            collect(next.getInputs().get(0), nearest, query, feeds);
        } else if (query.unions.contains(next)) {
            next.getInputs().forEach(input -> collect(input, exchange, query, feeds));
        } else if (next instanceof SourceTransformationWrapper) {
            collect(next.getInputs().get(0), exchange, query, feeds);
        } else {
            feeds.add(new Feed(next, exchange, query.exchanges.get(exchange)));
        }
    }
}
