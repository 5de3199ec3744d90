package millrace.lab.grammar;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What stands between braces in a signature.
 *
 * @param type a {@link TypePattern}; empty for a choice
 * @param texts the raw texts of a choice, or the literals of the hole's pool
 */
record Hole(Kind kind, String type, List<String> texts) {
    enum Kind {
        VALUE,
        LITERAL,
        COLUMN,
        CHOICE,
        TYPE_NAME
    }

    static Hole parse(String text, Map<String, List<String>> pools) {
        if (text.startsWith("=")) {
            return new Hole(Kind.CHOICE, "", SignatureFile.split(text.substring(1), " | "));
        }
        if (text.startsWith("type ")) {
            return new Hole(Kind.TYPE_NAME, text.substring("type ".length()), List.of());
        }
        List<String> words = new ArrayList<>(Arrays.asList(text.strip().split(" +")));
        Kind kind =
                words.remove("literal")
                        ? Kind.LITERAL
                        : words.remove("column") ? Kind.COLUMN : Kind.VALUE;
        List<String> pool = List.of();
        String last = words.get(words.size() - 1);
        if (words.size() > 1 && last.matches("[a-z][\\w-]*")) {
            pool = pools.get(words.remove(words.size() - 1));
            if (pool == null) {
                throw new IllegalArgumentException("there is no pool '" + last + "'");
            }
        }
        return new Hole(kind, String.join(" ", words), pool);
    }
}
