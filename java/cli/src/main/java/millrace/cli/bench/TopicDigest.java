package millrace.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Takes the keys and values of a query's result topic, and keeps a {@link Digest} of the table that
 * they lead to. A row is the bytes that were written, so equal digests also mean equal encoding.
 */
final class TopicDigest implements BiConsumer<byte[], byte[]> {
    private static final Pattern CHANGE =
            Pattern.compile("\\{\"before\":(.*),\"after\":(.*),\"op\":\"([cd])\"}");

    private final Digest digest = new Digest();
    private final Upserts upserts = new Upserts(digest);
    private final BiConsumer<byte[], byte[]> apply;
    private long messages;

    TopicDigest(Query query) {
        if (query.total().isPresent()) {
            String column = query.total().get();
            apply = (key, value) -> digest.add(0, number(value, column));
        } else if (query.key().isPresent()) {
            apply = this::upsert;
        } else if (query.retracts()) {
            apply = (key, value) -> change(value);
        } else {
            apply = (key, value) -> digest.add(hash(value), 1);
        }
    }

    /** A field of a flat JSON object that holds a whole number without a sign. */
    static long number(byte[] json, String field) {
        String text = new String(json, UTF_8);
        String label = '"' + field + "\":";
        int found = text.indexOf(label);
        if (found < 0) {
            throw new IllegalArgumentException("No " + field + " in the result " + text);
        }
        int start = found + label.length();
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return Long.parseLong(text, start, end, 10);
    }

    @Override
    public void accept(byte[] key, byte[] value) {
        messages++;
        apply.accept(key, value);
    }

    long messages() {
        return messages;
    }

    long rows() {
        return digest.rows();
    }

    @Override
    public String toString() {
        return digest.toString();
    }

    private void upsert(byte[] key, byte[] value) {
        if (value == null) {
            upserts.delete(hash(key));
        } else {
            upserts.put(hash(key), hash(value));
        }
    }

    /** Flink's debezium-json writes an update as a deletion and a creation. */
    private void change(byte[] value) {
        String text = new String(value, UTF_8);
        Matcher change = CHANGE.matcher(text);
        if (!change.matches()) {
            throw new IllegalArgumentException("The result " + text + " is no change.");
        }
        boolean creates = change.group(3).equals("c");
        digest.add(hash(change.group(creates ? 2 : 1).getBytes(UTF_8)), creates ? 1 : -1);
    }

    /** Two checksums, which the CPU computes faster than any hash in Java. */
    private static long hash(byte[] bytes) {
        return Digest.combine(checksum(new CRC32(), bytes), checksum(new CRC32C(), bytes));
    }

    private static long checksum(Checksum checksum, byte[] bytes) {
        checksum.update(bytes);
        return checksum.getValue();
    }
}
