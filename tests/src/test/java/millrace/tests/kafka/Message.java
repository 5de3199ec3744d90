package millrace.tests.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * A Kafka record, as bytes. Where the partition or the timestamp is null, the producer chooses. Two
 * messages are equal if their texts are, and a text shows every byte.
 */
public record Message(
        byte[] key, byte[] value, List<Header> headers, Integer partition, Long timestamp) {

    public static Message of(byte[] value) {
        return new Message(null, value, List.of(), null, null);
    }

    public static Message of(String value) {
        return of(bytes(value));
    }

    /** A null value makes a tombstone. */
    public static Message of(String key, String value) {
        return of(value).withKey(bytes(key));
    }

    public Message withKey(byte[] newKey) {
        return new Message(newKey, value, headers, partition, timestamp);
    }

    public Message withHeader(String name, byte[] content) {
        List<Header> more = new ArrayList<>(headers);
        more.add(new RecordHeader(name, content));
        return new Message(key, value, more, partition, timestamp);
    }

    public Message inPartition(Integer newPartition) {
        return new Message(key, value, headers, newPartition, timestamp);
    }

    public Message at(Long newTimestamp) {
        return new Message(key, value, headers, partition, newTimestamp);
    }

    public String keyText() {
        return key == null ? null : new String(key, UTF_8);
    }

    public String valueText() {
        return value == null ? null : new String(value, UTF_8);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Message && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        String named =
                headers.stream()
                        .map(header -> show(bytes(header.key())) + "=" + show(header.value()))
                        .collect(Collectors.joining(", "));
        return "%s: %s {%s} in %s at %s"
                .formatted(show(key), show(value), named, partition, timestamp);
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static String show(byte[] bytes) {
        if (bytes == null) {
            return "NULL";
        }
        StringBuilder text = new StringBuilder("'");
        for (byte b : bytes) {
            if (b < ' ' || b > '~' || b == '\\' || b == '\'') {
                text.append("\\x%02x".formatted(b));
            } else {
                text.append((char) b);
            }
        }
        return text.append("'").toString();
    }
}
