package millrace.cli.verify;

import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.util.StringUtils;

/** A change as one line, in which different values have different texts and none has a tab. */
final class ChangeText {
    private ChangeText() {}

    static String of(Row row) {
        return row.getKind().shortString() + "\t" + join(fieldsOf(row), "\t");
    }

    private static String value(Object value) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof String text) {
            return "'" + escape(text).replace("'", "''") + "'";
        }
        if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        if (value instanceof Row row) {
            return "(" + join(fieldsOf(row), ", ") + ")";
        }
        if (value instanceof Object[] elements) {
            return "[" + join(Stream.of(elements), ", ") + "]";
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> value(entry.getKey()) + "=" + value(entry.getValue()))
                    .sorted()
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return escape(StringUtils.arrayAwareToString(value));
    }

    private static Stream<Object> fieldsOf(Row row) {
        return IntStream.range(0, row.getArity()).mapToObj(row::getField);
    }

    private static String join(Stream<Object> values, String separator) {
        return values.map(ChangeText::value).collect(Collectors.joining(separator));
    }

    private static String escape(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints()
                .forEach(
                        c -> {
                            if (Character.isISOControl(c)
                                    || Character.getType(c) == Character.SURROGATE) {
                                line.append(String.format("\\u%04x", c));
                            } else {
                                line.append(c == '\\' ? "\\" : "").appendCodePoint(c);
                            }
                        });
        return line.toString();
    }
}
