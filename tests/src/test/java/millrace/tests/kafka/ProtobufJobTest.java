package millrace.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.formats.Mutations;
import millrace.tests.formats.RandomProtobuf;
import millrace.tests.harness.Comparison;
import org.apache.flink.formats.protobuf.util.PbFormatUtils;
import org.junit.jupiter.api.Test;

/** The formats protobuf and raw in a job, on a real broker. */
class ProtobufJobTest {
    private static final String TREE = "millrace.tests.proto.Tree";
    private static final String TABLE =
            """
            CREATE TABLE %s (
              id BIGINT, name STRING, weight BIGINT, color STRING, counts MAP<STRING, INT>,
              other ROW<name STRING, number INT>, children ARRAY<ROW<word STRING, weight BIGINT>>
            ) WITH (%s,
              'key.format' = 'raw', 'key.fields' = 'id', 'key.raw.endianness' = '%s',
              'value.format' = 'protobuf', 'value.fields-include' = 'EXCEPT_KEY',
              'value.protobuf.message-class-name' = '%s',
              'value.protobuf.ignore-parse-errors' = 'true')""";

    @Test
    void copiesGoodMessagesAndSkipsBadOnes() throws Exception {
        List<byte[]> values = new RandomProtobuf(1).of(PbFormatUtils.getDescriptor(TREE), 300);
        values.addAll(Mutations.of(values, 100, 1));
        values.add(7, null);
        List<Message> messages = new ArrayList<>();
        for (byte[] value : values) {
            int id = messages.size();
            byte[] key = id % 10 == 0 ? null : ByteBuffer.allocate(8).putLong(id).array();
            messages.add(Message.of(value).withKey(key));
        }
        String in = Kafka.shared().topic(1).write(messages).options("kafka") + ", " + Topic.WHOLE;

        List<String> written =
                KafkaJobs.assertSame(
                        Comparison.CHANGELOG,
                        session -> {
                            Topic out = Kafka.shared().topic(1);
                            session.setUp(
                                    TABLE.formatted("kafka_in", in, "big-endian", TREE),
                                    TABLE.formatted(
                                            "kafka_out",
                                            out.options("kafka"),
                                            "little-endian",
                                            TREE));
                            KafkaJobs.insert(
                                    session,
                                    "INSERT INTO kafka_out SELECT id + 1, UPPER(name), weight,"
                                            + " color, counts, other, children FROM kafka_in");
                            return out.read().stream().map(m -> m.at(null)).toList();
                        });
        assertThat(written).hasSizeBetween(300, 399);
    }
}
