package millrace.lab.grammar;

import java.util.List;

/** One form of calling a built-in: a line of a signature file. */
public final class Signature {
    public final String family;
    public final int line;
    public final String name;
    public final String sql;

    /** Why the form has no kernel; null if it has. */
    public final String jvmCondition;

    public final boolean varies;
    public final boolean benchmarked;

    /** The text before each hole, and that after the last. */
    final List<String> texts;

    final List<Hole> holes;

    Signature(
            String family,
            int line,
            String name,
            String sql,
            List<String> marks,
            List<String> texts,
            List<Hole> holes) {
        this.family = family;
        this.line = line;
        this.name = name;
        this.sql = sql;
        this.texts = texts;
        this.holes = holes;
        varies = marks.contains("varies");
        benchmarked = !marks.contains("no-bench");
        jvmCondition =
                marks.stream()
                        .filter(mark -> mark.startsWith("jvm:"))
                        .map(mark -> mark.substring("jvm:".length()).strip())
                        .findFirst()
                        .orElse(null);
    }

    @Override
    public String toString() {
        return family + ".txt:" + line + " " + sql;
    }
}
