package millrace;

import java.nio.file.Files;
import java.nio.file.Path;
import millrace.doctor.Examination;

/** {@code millrace doctor FLINK_HOME}. It is in the jar, so Flink's lib/ is all it needs. */
public final class Doctor {
    private Doctor() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0 || !Files.isDirectory(Path.of(arguments[0], "lib"))) {
            Arguments.exit(2, "doctor takes the folder of a Flink installation.");
        }
        Examination examination = new Examination(Path.of(arguments[0]), System.out);
        System.exit(examination.run(Arguments.options(arguments, 1)) ? 0 : 3);
    }
}
