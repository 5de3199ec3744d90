package millrace.tests.cases;

import java.util.List;
import java.util.Map;
import millrace.tests.harness.Explanation;

/** What a query's {@code -- fallback} and {@code -- jvm} lines have to say, given its EXPLAIN. */
final class Marks {
    private Marks() {}

    /** Keeps the wording of a mark that is still true. */
    static Map<String, String> required(Query query, Explanation explanation) {
        if (!explanation.verdict().equals("native")) {
            String part = query.marks().getOrDefault(Query.FALLBACK, "");
            boolean holds = !part.isEmpty() && anyContains(explanation.reasons(), part);
            return Map.of(Query.FALLBACK, holds ? part : explanation.reasons().get(0));
        }
        if (explanation.jvmParts().isEmpty()) {
            return Map.of();
        }
        String part = query.marks().getOrDefault(Query.JVM, "");
        return Map.of(Query.JVM, anyContains(explanation.jvmParts(), part) ? part : "");
    }

    static void check(Query query, Explanation explanation, String kind) {
        Map<String, String> required = required(query, explanation);
        String mark = query.marks().get(kind);
        if (mark == null ? required.containsKey(kind) : !mark.equals(required.get(kind))) {
            throw new AssertionError(
                    "its '-- %s' mark is %s, but EXPLAIN says:%n%s"
                            .formatted(
                                    kind,
                                    mark == null ? "missing" : "'" + mark + "'",
                                    String.join("\n", explanation.section())));
        }
    }

    private static boolean anyContains(List<String> lines, String part) {
        return lines.stream().anyMatch(line -> line.contains(part));
    }
}
