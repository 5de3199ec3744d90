package millrace.tests.cases;

import java.util.List;
import java.util.Map;
import millrace.tests.harness.Comparison;

/**
 * One named query of a case file.
 *
 * @param setUp every set-up statement that comes before it
 * @param compare null unless the file chooses a comparison
 * @param marks the text of each {@code -- fallback}, {@code -- jvm} and {@code -- no-restore} line
 */
record Query(
        String name,
        String sql,
        List<String> setUp,
        Comparison compare,
        Map<String, String> marks) {
    static final String FALLBACK = "fallback";
    static final String JVM = "jvm";
    static final String NO_RESTORE = "no-restore";
}
