package millrace.files;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import millrace.runtime.TypeJson;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** The columns and the format options of a CSV sink, as C++ needs them. */
final class CsvFormat {
    private static final String DELIMITER = "csv.field-delimiter";
    private static final String QUOTE = "csv.quote-character";
    private static final String NO_QUOTE = "csv.disable-quote-character";
    private static final String NULL_LITERAL = "csv.null-literal";

    /** Those that C++ follows, and those that change no byte of the types that it encodes. */
    private static final Set<String> KNOWN_OPTIONS =
            Set.of(
                    DELIMITER,
                    QUOTE,
                    NO_QUOTE,
                    NULL_LITERAL,
                    "csv.allow-comments",
                    "csv.array-element-delimiter",
                    "csv.ignore-parse-errors");

    private final RowType rowType;
    private final int[] partitionFields;
    private final int[] fileFields;
    private final Map<String, String> options;

    CsvFormat(RowType rowType, int[] partitionFields, Map<String, String> options) {
        this.rowType = rowType;
        this.partitionFields = partitionFields;
        this.options = options;
        fileFields =
                IntStream.range(0, rowType.getFieldCount())
                        .filter(field -> Arrays.stream(partitionFields).noneMatch(p -> p == field))
                        .toArray();
    }

    /** Why C++ cannot be sure to write Flink's bytes, if that is so. */
    Optional<String> refusal() {
        for (String key : options.keySet()) {
            if (key.startsWith("csv.") && !KNOWN_OPTIONS.contains(key)) {
                return Optional.of("the native CSV encoder does not have the option " + key);
            }
        }
        if (!isOneAsciiCharacter(delimiter()) || !isOneAsciiCharacter(quote())) {
            return Optional.of("the CSV delimiter or quote is not one ASCII character");
        }
        for (int field : partitionFields) {
            LogicalType type = rowType.getTypeAt(field);
            if (!type.is(LogicalTypeFamily.PREDEFINED)) {
                return Optional.of("a partition column has the type " + type.asSummaryString());
            }
        }
        return CsvEncoder.refusal(fileType());
    }

    /** Requires: no refusal. */
    String encoderConfig() {
        ObjectNode config = JsonNodeFactory.instance.objectNode();
        config.set("type", TypeJson.of(fileType()));
        Arrays.stream(fileFields).forEach(config.putArray("fields")::add);
        Arrays.stream(partitionFields).forEach(config.putArray("partitionFields")::add);
        config.put("delimiter", delimiter().codePointAt(0));
        if (!Boolean.parseBoolean(options.get(NO_QUOTE))) {
            config.put("quote", quote().codePointAt(0));
        }
        return config.put("nullLiteral", options.getOrDefault(NULL_LITERAL, "")).toString();
    }

    private LogicalType fileType() {
        return Projection.of(fileFields).project(rowType);
    }

    /** Flink resolves Java's escapes in this option. All but the tab's are refused. */
    private String delimiter() {
        String delimiter = options.getOrDefault(DELIMITER, ",");
        return delimiter.equals("\\t") ? "\t" : delimiter;
    }

    private String quote() {
        return options.getOrDefault(QUOTE, "\"");
    }

    private static boolean isOneAsciiCharacter(String text) {
        return text.matches("[\\x01-\\x7F&&[^\\\\]]");
    }
}
