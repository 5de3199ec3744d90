package millrace.lab.grammar;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.lab.data.Dice;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/** A SQL type in which classes and variables may stand for types, and parameters may be missing. */
final class TypePattern {
    static final Map<String, String> VARIABLES = Map.of("T", "any", "K", "scalar");

    /** The first member of each is the ordinary one. */
    private static final Map<String, String> CLASSES =
            Map.of(
                    "integer", "INT | BIGINT | SMALLINT | TINYINT",
                    "float", "DOUBLE | FLOAT",
                    "DECIMAL", "compact_decimal | wide_decimal",
                    "number", "integer | float | DECIMAL",
                    "text", "STRING | VARCHAR | CHAR",
                    "bytes", "BYTES | VARBINARY | BINARY",
                    "scalar",
                            "number | text | BOOLEAN | bytes | DATE | TIME | TIMESTAMP | TIMESTAMP_LTZ",
                    "any",
                            "scalar | ARRAY<scalar> | ARRAY<any> | MAP<scalar, any> | MULTISET<scalar> | ROW<a scalar, b any>");

    /** A word that has no parameters, and is not a field's name. */
    private static final Pattern WORD =
            Pattern.compile("\\b\\w+\\b(?!\\(| (?!NOT\\b|NULL\\b|WITH|ARRAY$)\\w)");

    private TypePattern() {}

    /** Throws if it is malformed. */
    static void check(String pattern) {
        if (!pattern.isEmpty()) {
            parse(instantiate(pattern, VARIABLES, null));
        }
    }

    static boolean mentions(String pattern, String variable) {
        return WORD.matcher(pattern).results().anyMatch(word -> word.group().equals(variable));
    }

    /** The patterns that result from replacing its first class by each member. */
    static List<String> alternatives(String pattern) {
        Matcher word = WORD.matcher(pattern);
        while (word.find()) {
            if (CLASSES.containsKey(word.group())) {
                String before = pattern.substring(0, word.start());
                String after = pattern.substring(word.end());
                return members(word.group()).stream().map(m -> before + m + after).toList();
            }
        }
        return List.of(pattern);
    }

    /**
     * @param dice null for the ordinary type
     */
    static String instantiate(String pattern, Map<String, String> variables, Dice dice) {
        UnaryOperator<String> replace =
                word -> {
                    if (variables.containsKey(word)) {
                        return instantiate(variables.get(word), variables, dice);
                    }
                    if (CLASSES.containsKey(word)) {
                        List<String> members = members(word);
                        return instantiate(
                                dice == null ? members.get(0) : dice.pick(members),
                                variables,
                                dice);
                    }
                    return dice == null ? ordinary(word) : withParameters(word, dice);
                };
        return WORD.matcher(pattern)
                .replaceAll(word -> Matcher.quoteReplacement(replace.apply(word.group())));
    }

    static LogicalType parse(String type) {
        return LogicalTypeParser.parse(
                type.replace("INTERVAL_DAY", "INTERVAL DAY TO SECOND(3)")
                        .replace("INTERVAL_MONTH", "INTERVAL YEAR TO MONTH"),
                TypePattern.class.getClassLoader());
    }

    private static List<String> members(String name) {
        List<String> members = new ArrayList<>();
        Arrays.stream(CLASSES.get(name).split(" \\| "))
                .forEach(m -> members.addAll(CLASSES.containsKey(m) ? members(m) : List.of(m)));
        return members;
    }

    private static String ordinary(String word) {
        return switch (word) {
            case "compact_decimal" -> "DECIMAL(12, 2)";
            case "wide_decimal" -> "DECIMAL(28, 6)";
            case "CHAR", "VARCHAR", "BINARY", "VARBINARY" -> word + "(20)";
            case "TIMESTAMP", "TIMESTAMP_LTZ" -> word + "(3)";
            default -> word;
        };
    }

    private static String withParameters(String word, Dice dice) {
        return switch (word) {
            case "compact_decimal" -> decimal(dice.pick(18, 10, dice.between(1, 18)), dice);
            case "wide_decimal" -> decimal(dice.pick(38, 38, 19, dice.between(19, 38)), dice);
            case "CHAR", "VARCHAR", "BINARY", "VARBINARY" ->
                    word + "(" + dice.pick(1, 2, 3, 5, 8, 12, 30) + ")";
            case "TIME" -> word + "(" + dice.pick(0, 3, dice.nextInt(4)) + ")";
            case "TIMESTAMP", "TIMESTAMP_LTZ" ->
                    word + "(" + dice.pick(0, 3, 3, 6, 9, dice.nextInt(10)) + ")";
            default -> word;
        };
    }

    private static String decimal(long precision, Dice dice) {
        long scale =
                dice.pick(0, 2, 6, precision, dice.nextInt((int) precision + 1), dice.nextInt(10));
        return "DECIMAL(" + precision + ", " + Math.min(scale, precision) + ")";
    }
}
