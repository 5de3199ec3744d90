package millrace.tests.kafka;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.kafka.Topic.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Watermarks that are pushed into a Kafka source. */
class KafkaSourceWatermarkTest {
    private static final String JSON = "'format' = 'json'";
    private static final String ON_EVENT = "'scan.watermark.emit.strategy' = 'on-event'";
    private static final String EARLIEST = "'scan.startup.mode' = 'earliest-offset'";
    private static final String TIMED =
            """
            n BIGINT, t AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR t AS t - INTERVAL '1' SECOND""";

    /** Its result shows whether it was called once for each row. */
    public static class PlusCalls extends ScalarFunction {
        private long calls;

        public Long eval(Long value) {
            calls++;
            return value == null ? null : value + calls;
        }
    }

    private static Message at(long millis, int partition) {
        return Message.of("{\"n\":" + millis + "}").inPartition(partition);
    }

    private static List<Long> watermarks(Recording sink) {
        return sink.events().stream()
                .filter(Recording.Watermark.class::isInstance)
                .map(event -> ((Recording.Watermark) event).timestamp())
                .toList();
    }

    @Test
    void emitsOnEventBetweenTheSameRows() throws Exception {
        Random random = new Random(1);
        long start = System.currentTimeMillis() - 1_000_000;
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 1200; i++) {
            long n = 10L * i + random.nextInt(200);
            String time = "\"2025-01-01 00:00:%02d.%03d\"".formatted(n / 1000, n % 1000);
            String row =
                    "{\"id\":%d,\"n\":%s,\"t\":%s,\"%s\":{\"t\":%s,\"s\":\"x\"}}"
                            .formatted(i, i % 9 == 0 ? null : n, time, "ab".charAt(i % 2), time);
            String value = i % 50 == 7 ? "[" + row + "," + row + "]" : row;
            // Only Flink's decoder reads UTF-16.
            messages.add(Message.of(value.getBytes(i % 40 < 3 ? UTF_16BE : UTF_8)).at(start + n));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        String with = String.join(", ", topic.options("kafka"), WHOLE, JSON, ON_EVENT);
        SourceQueries queries =
                new SourceQueries()
                        .withEvents()
                        .leavingToFlink(records -> records == 5 * 90)
                        .setUp("CREATE FUNCTION plus_calls AS '" + PlusCalls.class.getName() + "'")
                        .table("plain", "id INT, t TIMESTAMP(3), WATERMARK FOR t AS t", with)
                        .table("unread", "id INT, " + TIMED, with)
                        .table(
                                "nested",
                                """
                                id INT, a ROW<t TIMESTAMP(3), s STRING>, b ROW<t TIMESTAMP(3)>,
                                e AS CASE WHEN MOD(id, 2) = 0 THEN a.t ELSE b.t END,
                                WATERMARK FOR e AS e - INTERVAL '0.05' SECOND""",
                                with)
                        .table(
                                "stamped",
                                """
                                id INT, e TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
                                WATERMARK FOR e AS e""",
                                with)
                        .table(
                                "computed",
                                """
                                id INT, n BIGINT, e AS TO_TIMESTAMP_LTZ(plus_calls(n), 3),
                                WATERMARK FOR e AS e""",
                                with)
                        .query("SELECT * FROM plain")
                        .query("SELECT id FROM unread")
                        .query("SELECT id, e FROM nested")
                        .query("SELECT id + 1 FROM stamped")
                        .query("SELECT id FROM computed");
        assertThat(queries.assertSame())
                .allSatisfy(
                        events ->
                                assertThat(events)
                                        .filteredOn(event -> event.startsWith("Watermark"))
                                        .hasSizeGreaterThan(100));
        Session session = queries.session(Engine.MILLRACE);
        assertThat(session.explain("SELECT id FROM nested").jvmParts()).isEmpty();
        assertThat(session.explain("SELECT id FROM computed").jvmParts())
                .singleElement()
                .asString()
                .startsWith("source computed: ")
                .contains("plus_calls");
    }

    @Test
    void failsBehindTheRowWhoseWatermarkFails() throws Exception {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            messages.add(Message.of("{\"id\":%d,\"s\":\"%s\"}".formatted(i, i == 30 ? "x" : i)));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        List<String> changes =
                new SourceQueries()
                        .table(
                                "t",
                                """
                                id INT, s STRING, e AS TO_TIMESTAMP_LTZ(CAST(s AS BIGINT), 3),
                                WATERMARK FOR e AS e""",
                                topic.options("kafka"),
                                WHOLE,
                                JSON)
                        .query("SELECT id FROM t")
                        .assertSameFailure();
        assertThat(changes).hasSize(31);
    }

    @ParameterizedTest
    @EnumSource
    void followsTheSlowestPartition(Engine engine) throws Exception {
        Topic topic =
                Kafka.shared()
                        .topic(3)
                        .write(at(9000, 0), at(2000, 1), at(5000, 1), at(3000, 1), at(7000, 2));
        Recording sink = new Recording();
        try (Job job = start(engine, sink, topic.options("kafka"))) {
            job.await("the first watermark", () -> watermarks(sink).contains(4000L));
            topic.write(at(20_000, 1), at(1000, 2));
            job.await("the second watermark", () -> watermarks(sink).contains(6000L));
        }
        assertThat(watermarks(sink)).endsWith(4000L, 6000L);
    }

    @ParameterizedTest
    @EnumSource
    void leavesAnIdlePartitionOut(Engine engine) throws Exception {
        Topic topic = Kafka.shared().topic(2);
        Recording sink = new Recording();
        String idle = "'scan.watermark.idle-timeout' = '300 ms'";
        try (Job job = start(engine, sink, topic.options("kafka"), idle)) {
            job.await(
                    "a watermark",
                    () -> topic.write(at(5000, 0)) != null && !watermarks(sink).isEmpty());
        }
        assertThat(watermarks(sink)).containsExactly(4000L);
    }

    @ParameterizedTest
    @EnumSource
    void holdsBackASourceThatIsAhead(Engine engine) throws Exception {
        Topic slow = Kafka.shared().topic(1).write(at(1000, 0));
        Topic fast = Kafka.shared().topic(1).write(at(100_000, 0));
        String aligned =
                """
                'scan.watermark.alignment.group' = 'g', 'scan.watermark.alignment.max-drift' = '5s',
                'scan.watermark.alignment.update-interval' = '50 ms'""";
        Session session =
                new SourceQueries()
                        .set("pipeline.auto-watermark-interval", "20 ms")
                        .table("slow", TIMED, slow.options("kafka"), EARLIEST, JSON, aligned)
                        .table("fast", TIMED, fast.options("kafka"), EARLIEST, JSON, aligned)
                        .session(engine);
        Recording sink = new Recording();
        try (Job job = session.start("SELECT n FROM slow UNION ALL SELECT n FROM fast", sink)) {
            SourceQueries.assertNativeSources(job, engine);
            job.await("a source waited", () -> sink.changes().size() == 2 && hasDrifted(job));
            fast.write(at(100_001, 0));
            slow.write(at(2000, 0));
            job.await("the slow source went on", () -> watermarks(sink).contains(1000L));
            assertThat(Text.changes(sink)).doesNotContain("+I (100001)");
            slow.write(at(100_002, 0));
            job.await("the other went on", () -> Text.changes(sink).contains("+I (100001)"));
        }
    }

    private static boolean hasDrifted(Job job) {
        return RecordCounters.peek(job).entrySet().stream()
                .anyMatch(metric -> metric.getKey().endsWith("Drift") && metric.getValue() > 0);
    }

    private static Job start(Engine engine, Recording sink, String... with) throws Exception {
        Job job =
                new SourceQueries()
                        .set("pipeline.auto-watermark-interval", "20 ms")
                        .table("t", TIMED, String.join(", ", with), EARLIEST, JSON)
                        .session(engine)
                        .start("SELECT n FROM t", sink);
        SourceQueries.assertNativeSources(job, engine);
        return job;
    }
}
