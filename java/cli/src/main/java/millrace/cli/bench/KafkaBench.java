package millrace.cli.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.broker.Broker;
import millrace.cli.nexmark.EventGenerator;

/**
 * {@code millrace bench --kafka}. Only the engines' JVMs are metered: the broker has a process of
 * its own, and this one writes the input and reads the results.
 */
final class KafkaBench implements AutoCloseable {
    /** Further untimed jobs in a new JVM, which has all of Flink and Kafka's client to compile. */
    private static final int COLD_RUNS = 2;

    private static final int MAX_BURST = 200_000;

    /**
     * @param backend the state's
     * @param properties those of Kafka's clients
     */
    record Settings(
            long events, long checkEvents, String backend, Map<String, String> properties) {}

    private interface TopicUser<T> {
        T use(String topic) throws Exception;
    }

    /** A job that has ended, and what it wrote. */
    private record Run(Outcome.Measured figures, TopicDigest result) {}

    private final Settings settings;
    private final EngineJvms jvms;
    private final Broker broker;
    private final Topics topics;
    private final KafkaJobs jobs;
    private int topicCount;

    KafkaBench(TrialLauncher launcher, EngineJvms jvms, Path brokerJars, Settings settings)
            throws Exception {
        this.jvms = jvms;
        this.settings = settings;
        broker = new Broker(brokerJars, launcher.newFolder("broker"), Broker.Size.LARGE);
        topics = new Topics(broker.address());
        jobs = new KafkaJobs(broker.address(), settings.properties());
    }

    boolean runNexmark(List<Query> queries) throws Exception {
        Report report = startThroughput("Kafka to Kafka in JSON");
        return withNewTopic(
                topic -> {
                    InputTopic input = InputTopic.ofEvents(topic);
                    topics.fill(topic, settings.events(), input.messages());
                    for (Query query : queries) {
                        var outcomes = jvms.onEach(jvm -> measure(jvm, query, input));
                        report.add(query.name(), query.isStateful(), outcomes);
                    }
                    return report.finish();
                });
    }

    boolean runCopies(List<String> formats) throws Exception {
        Report report = startThroughput("Copies from topic to topic");
        for (String format : formats) {
            report.add(format, false, withNewTopic(t -> copy(InputTopic.ofBids(t, format))));
        }
        return report.finish();
    }

    boolean runLatency(int seconds) throws Exception {
        Report report = Report.ofDifference(System.out, jvms.engines(), Column.LATENCY, Column.P99);
        report.start(
                "Latency from topic to topic at %,d events a second, over %d s",
                Latencies.EVENTS_PER_SECOND, seconds);
        int burst = (int) Math.min(MAX_BURST, settings.checkEvents());
        for (String name : List.of("stateless", "keyed")) {
            LatencyTrial trial =
                    new LatencyTrial(topics, jobs, Query.ofKafka(name), burst, seconds);
            report.add(name, false, jvms.onEach(jvm -> latency(jvm, trial)));
        }
        return report.finish();
    }

    @Override
    public void close() throws Exception {
        try (broker) {
            topics.close();
        }
    }

    private Report startThroughput(String title) {
        Report report = new Report(System.out, jvms.engines(), Column.KAFKA);
        report.start(
                "%s, exactly once, on %s: %,d events timed, %,d untimed",
                title, settings.backend(), settings.events(), settings.checkEvents());
        return report;
    }

    private Map<Engine, Outcome> copy(InputTopic input) throws Exception {
        topics.fill(input.name(), settings.events(), input.messages());
        Query copy = new Query(input.format(), "SELECT * FROM bids");
        return jvms.onEach(jvm -> measure(jvm, copy, input));
    }

    private Outcome latency(EngineJvm jvm, LatencyTrial trial) throws Exception {
        return withNewTopic(
                in -> withNewTopic(out -> trial.run(jvm, InputTopic.ofBids(in, "json"), out)));
    }

    /** The untimed job is the warm-up too. Both jobs' results go into the digest. */
    private Outcome measure(EngineJvm jvm, Query query, InputTopic input) throws Exception {
        for (int runs = jvm.isCold() ? COLD_RUNS : 0; runs > 0; runs--) {
            run(jvm, query, input, false);
        }
        boolean followsClock = query.total().isPresent();
        TopicDigest untimed =
                followsClock ? awaitTotal(jvm, query, input) : run(jvm, query, input, false).result;
        Run timed = run(jvm, query, input, true);
        return new Outcome.Measured(
                followsClock ? untimed.toString() : untimed + "; timed: " + timed.result,
                settings.events(),
                timed.figures.cpu(),
                timed.figures.wall(),
                0,
                timed.figures.checkpoints(),
                Outcome.State.UNKNOWN,
                new Outcome.Output(timed.result.messages(), null));
    }

    private Run run(EngineJvm jvm, Query query, InputTopic input, boolean timed) throws Exception {
        long count = timed ? settings.events() : settings.checkEvents();
        return withNewTopic(
                output -> {
                    var figures = jvm.run(jobs.bounded(query, input, count, output, timed));
                    TopicDigest result = new TopicDigest(query);
                    topics.readAll(output, result);
                    return new Run(figures, result);
                });
    }

    /** Flink drops open windows of processing time when the input ends, so this input does not. */
    private TopicDigest awaitTotal(EngineJvm jvm, Query query, InputTopic input) throws Exception {
        return withNewTopic(
                output -> {
                    TopicDigest total = new TopicDigest(query);
                    jvm.submit(jobs.unbounded(query, input, output));
                    topics.open(output);
                    topics.readUntil(
                            () -> {
                                jvm.checkRunning();
                                return total.rows() >= EventGenerator.bidsAmong(settings.events());
                            },
                            total);
                    jvm.stop();
                    return total;
                });
    }

    private <T> T withNewTopic(TopicUser<T> user) throws Exception {
        String topic = "topic-" + topicCount++;
        topics.create(topic);
        try (AutoCloseable deletion = () -> topics.delete(topic)) {
            return user.use(topic);
        }
    }
}
