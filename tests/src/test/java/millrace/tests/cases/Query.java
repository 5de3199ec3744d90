package millrace.tests.cases;

import java.util.List;
import java.util.Map;
import millrace.tests.harness.Comparison;

/**
 * One named query of a case file.
 *
 * @param setUp every set-up statement that comes before it
 * @param compare null unless the file chooses a comparison
 * @param marks the text of each line such as {@code -- fallback}, by its first word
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
    static final String NOT_ON_1_20 = "not-on-1.20";
}
