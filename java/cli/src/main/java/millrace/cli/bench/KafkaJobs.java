package millrace.cli.bench;

import java.util.HashMap;
import java.util.Map;

/**
 * Makes the jobs of the Kafka benchmark. Their connector options are the same for both engines, and
 * docs/benchmark.md lists them.
 *
 * @param properties the user's settings of the clients, which replace those below
 */
record KafkaJobs(String address, Map<String, String> properties) {
    private static final Map<String, String> CONSUMER =
            Map.of(
                    "group.id", "bench",
                    "isolation.level", "read_committed",
                    "max.poll.records", "5000",
                    "receive.buffer.bytes", "1048576");
    private static final Map<String, String> BATCHING_PRODUCER =
            Map.of(
                    "batch.size", "262144",
                    "linger.ms", "20",
                    "send.buffer.bytes", "1048576",
                    "transaction.timeout.ms", "900000");
    private static final Map<String, String> PROMPT_PRODUCER = Map.of("linger.ms", "0");
    private static final Map<String, String> FREQUENT_COMMITS =
            Map.of(
                    "execution.checkpointing.interval", "500 ms",
                    "execution.checkpointing.min-pause", "500 ms");

    /** Exactly once, over the first {@code count} messages. */
    KafkaJob bounded(Query query, InputTopic input, long count, String output, boolean timed) {
        Map<String, String> source = source();
        source.put("scan.bounded.mode", "specific-offsets");
        source.put("scan.bounded.specific-offsets", InputTopic.offsetsAfter(count));
        return new KafkaJob(
                query, input.script(source), exactlyOnce(query, input, output), Map.of(), timed);
    }

    /** Exactly once, and without an end, so that windows of processing time close. */
    KafkaJob unbounded(Query query, InputTopic input, String output) {
        Map<String, String> sink = exactlyOnce(query, input, output);
        return new KafkaJob(query, input.script(source()), sink, FREQUENT_COMMITS, false);
    }

    /** At least once and without an end. No result waits for a commit, or for others. */
    KafkaJob prompt(Query query, InputTopic input, String output) {
        Map<String, String> sink = sink(query, input, output, PROMPT_PRODUCER);
        sink.put("sink.delivery-guarantee", "at-least-once");
        return new KafkaJob(query, input.script(source()), sink, Map.of(), false);
    }

    private Map<String, String> source() {
        Map<String, String> options = connector(CONSUMER);
        options.put("scan.startup.mode", "earliest-offset");
        return options;
    }

    private Map<String, String> exactlyOnce(Query query, InputTopic input, String output) {
        Map<String, String> options = sink(query, input, output, BATCHING_PRODUCER);
        options.put("sink.delivery-guarantee", "exactly-once");
        options.put("sink.transactional-id-prefix", output);
        return options;
    }

    private Map<String, String> sink(
            Query query, InputTopic input, String topic, Map<String, String> producer) {
        Map<String, String> options = connector(producer);
        options.put("topic", topic);
        if (query.key().isPresent()) {
            options.put("connector", "upsert-kafka");
            options.put("key.format", "json");
            options.put("value.format", "json");
        } else if (query.retracts()) {
            options.put("format", "debezium-json");
        } else {
            options.putAll(input.formatOptions());
        }
        return options;
    }

    private Map<String, String> connector(Map<String, String> client) {
        Map<String, String> options = new HashMap<>(Map.of("connector", "kafka"));
        client.forEach((key, value) -> options.put("properties." + key, value));
        properties.forEach((key, value) -> options.put("properties." + key, value));
        options.put("properties.bootstrap.servers", address);
        return options;
    }
}
