package millrace.doctor;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.runtime.lines.FlinkLine;

/** Compares the connectors in a lib folder, by their jars' names, with those that were tested. */
final class ConnectorCheck {
    private static final String KAFKA = "flink-(?:sql-)?connector-kafka";

    /** How a jar's name starts, and the version that follows. */
    static final Map<String, String> TESTED =
            Map.of(
                    KAFKA,
                    FlinkLine.V1_20.isRunning() ? "3.4.0-1.20" : "5.0.0-2.2",
                    "iceberg-flink-runtime-[\\d.]+",
                    "1.11.0",
                    "paimon-flink-[\\d.]+",
                    "2.1.0",
                    "fluss-flink-[\\d.]+",
                    "0.9.1-incubating",
                    "delta-kernel-(?:api|defaults)",
                    "4.4.1");

    private final Notes notes;

    ConnectorCheck(Notes notes) {
        this.notes = notes;
    }

    void run(List<String> jars) {
        jars.forEach(jar -> TESTED.forEach((start, version) -> examine(jar, start, version)));
        if (jars.stream().noneMatch(jar -> jar.startsWith("flink-connector-files"))) {
            notes.note(
                    "connector",
                    "Filesystem tables exchange rows, since lib has no flink-connector-files",
                    "Add it.");
        }
    }

    private void examine(String jar, String start, String tested) {
        Matcher name = Pattern.compile(start + "-(\\d.*)\\.jar").matcher(jar);
        if (!name.matches()) {
            return;
        }
        if (FlinkLine.V1_20.isRunning() && !start.equals(KAFKA)) {
            notes.note("connector", jar + " exchanges rows on Flink 1.20", "Use Flink 2.2.");
        } else if (name.group(1).equals(tested)) {
            notes.ok("connector", jar);
        } else {
            notes.note(
                    "connector",
                    jar + " is not the tested version, so its tables may exchange rows",
                    "Use " + tested + ", or see what millrace check says of a job.");
        }
    }
}
