package millrace.tests.harness;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.tests.connectors.Recording;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;

/** Writes rows and failures as single lines that are equal only if the originals are. */
public final class Text {
    private static final String CAUSE = "Caused by: ";
    private static final int LONGEST_LISTED_VALUE = 1000;

    private Text() {}

    /** For example {@code +I (1, 'a')}. */
    public static String change(Row row) {
        return row.getKind().shortString() + " " + value(row);
    }

    public static List<String> changes(Recording recording) {
        return recording.changes().stream().map(change -> change(change.row().get())).toList();
    }

    /** Changes with their record timestamps, and the watermarks between them. */
    public static List<String> events(Recording recording) {
        return recording.events().stream()
                .map(
                        event ->
                                event instanceof Recording.Change change
                                        ? change(change.row().get()) + " at " + change.timestamp()
                                        : event.toString())
                .toList();
    }

    /** The class and first message line of the innermost cause, which may have been serialized. */
    public static String rootCause(Throwable error) {
        String cause =
                ExceptionUtils.stringifyException(error)
                        .lines()
                        .filter(line -> line.startsWith(CAUSE))
                        .reduce((outer, inner) -> inner)
                        .map(line -> line.substring(CAUSE.length()))
                        .orElse(error.toString());
        return escape(cause.lines().findFirst().orElse(""));
    }

    public static String digest(String text) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            return "sha256 "
                    + HexFormat.of().formatHex(sha.digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static String value(Object value) {
        if (value instanceof Row row) {
            return join(
                    IntStream.range(0, row.getArity()).mapToObj(i -> value(row.getField(i))), "()");
        } else if (value instanceof Map<?, ?> map) {
            return join(
                    map.entrySet().stream()
                            .map(entry -> value(entry.getKey()) + "=" + value(entry.getValue()))
                            .sorted(),
                    "{}");
        } else if (value instanceof byte[] bytes) {
            return "x'" + escape(HexFormat.of().formatHex(bytes)) + "'";
        } else if (value != null && value.getClass().isArray()) {
            return join(
                    IntStream.range(0, Array.getLength(value))
                            .mapToObj(i -> value(Array.get(value, i))),
                    "[]");
        } else if (value instanceof String text) {
            return "'" + escape(text) + "'";
        }
        return value == null ? "NULL" : escape(value.toString());
    }

    private static String join(Stream<String> parts, String brackets) {
        return parts.collect(
                Collectors.joining(", ", brackets.substring(0, 1), brackets.substring(1)));
    }

    /** Keeps a value on one short line, and lone surrogates visible. */
    private static String escape(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints()
                .forEach(
                        c -> {
                            if (c < 0x20
                                    || c == '\\'
                                    || Character.getType(c) == Character.SURROGATE) {
                                line.append(String.format("\\u%04x", c));
                            } else {
                                line.appendCodePoint(c);
                            }
                        });
        return line.length() <= LONGEST_LISTED_VALUE ? line.toString() : digest(line.toString());
    }
}
