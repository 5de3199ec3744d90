package millrace.cli.bench;

import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import millrace.cli.nexmark.EventGenerator;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Times bids from a producer, through a job, to a consumer. The query must give one message for
 * each bid, with its id. Producer and consumer are in this JVM, and share a clock.
 *
 * @param burst how many bids pass at full speed first, to warm up the job and the broker
 */
record LatencyTrial(Topics topics, KafkaJobs jobs, Query query, int burst, int seconds) {
    /** Paced, but not counted: new JVMs, the broker too, compile their code for small requests. */
    private static final int SETTLING_EVENTS = 25 * Latencies.EVENTS_PER_SECOND;

    Outcome run(EngineJvm jvm, InputTopic input, String output) throws Exception {
        LongFunction<byte[]> messages = input.messages();
        jvm.submit(jobs.prompt(query, input, output));
        topics.fill(input.name(), burst, messages);
        topics.open(output);
        BitSet seen = new BitSet();
        topics.readUntil(
                () -> {
                    jvm.checkRunning();
                    return seen.nextClearBit(0) == burst;
                },
                (key, value) -> seen.set(id(value)));
        Latencies latencies = pace(jvm, input.name(), messages);
        jvm.stop();
        int counted = latencies.events() - SETTLING_EVENTS;
        Outcome.Delays delays =
                new Outcome.Delays(
                        latencies.percentileMillis(50, SETTLING_EVENTS),
                        latencies.percentileMillis(99, SETTLING_EVENTS),
                        latencies.percentileMillis(100, SETTLING_EVENTS));
        return new Outcome.Measured(
                counted + " results",
                counted,
                Duration.ZERO,
                Duration.ofSeconds(seconds),
                0,
                Checkpoints.of(null),
                Outcome.State.UNKNOWN,
                new Outcome.Output(counted, delays));
    }

    private Latencies pace(EngineJvm jvm, String topic, LongFunction<byte[]> messages)
            throws Exception {
        try (Producer<byte[], byte[]> producer = topics.promptProducer()) {
            producer.partitionsFor(topic);
            int events = SETTLING_EVENTS + seconds * Latencies.EVENTS_PER_SECOND;
            Latencies latencies = new Latencies(System.nanoTime(), events);
            FutureTask<Void> sending =
                    new FutureTask<>(() -> send(producer, topic, messages, latencies));
            new Thread(sending, "paced-sender").start();
            try {
                topics.readUntil(
                        () -> isOver(jvm, sending, latencies),
                        (key, value) -> latencies.arrive(id(value) - burst, System.nanoTime()));
            } finally {
                sending.cancel(true);
            }
            return latencies;
        }
    }

    private static boolean isOver(EngineJvm jvm, Future<?> sending, Latencies latencies)
            throws Exception {
        jvm.checkRunning();
        if (sending.isDone()) {
            sending.get();
        }
        return latencies.isComplete();
    }

    private Void send(
            Producer<byte[], byte[]> producer,
            String topic,
            LongFunction<byte[]> messages,
            Latencies latencies)
            throws InterruptedException {
        for (int event = 0; event < latencies.events(); event++) {
            byte[] value = messages.apply(burst + event);
            // Thread.sleep would round to whole milliseconds.
            while (latencies.dueNanos(event) - System.nanoTime() > 0) {
                LockSupport.parkNanos(latencies.dueNanos(event) - System.nanoTime());
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            producer.send(new ProducerRecord<>(topic, event % EventGenerator.READERS, null, value));
        }
        return null;
    }

    private static int id(byte[] result) {
        return Math.toIntExact(TopicDigest.number(result, "id"));
    }
}
