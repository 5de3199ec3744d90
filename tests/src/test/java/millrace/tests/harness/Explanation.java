package millrace.tests.harness;

import java.util.List;

/** The text of an EXPLAIN, and what Millrace's section in it says. */
public record Explanation(String text) {
    public static final String HEADING = "== Millrace ==";

    private static final String EXECUTION_PLAN = "== Optimized Execution Plan ==";

    public boolean hasSection() {
        return text.contains(HEADING);
    }

    /** All that comes before Millrace's section. */
    public String flinkSections() {
        return (hasSection() ? text.substring(0, text.indexOf(HEADING)) : text).strip();
    }

    public String executionPlan() {
        String sections = flinkSections();
        return sections.substring(sections.indexOf(EXECUTION_PLAN) + EXECUTION_PLAN.length())
                .strip();
    }

    /** The lines after the heading. */
    public List<String> section() {
        if (!hasSection()) {
            throw new AssertionError("EXPLAIN has no Millrace section:\n" + text);
        }
        return text.substring(text.indexOf(HEADING) + HEADING.length()).strip().lines().toList();
    }

    /** Either {@code native} or {@code fallback}. */
    public String verdict() {
        return section().get(0);
    }

    public List<String> reasons() {
        return entries("reason: ");
    }

    public List<String> rowEdges() {
        return entries("rows: ");
    }

    public List<String> jvmParts() {
        return entries("jvm: ");
    }

    private List<String> entries(String prefix) {
        return section().stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }
}
