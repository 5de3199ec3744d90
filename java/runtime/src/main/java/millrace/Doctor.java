package millrace;

import java.nio.file.Files;
import java.nio.file.Path;
import millrace.doctor.Examination;

/** {@code millrace doctor FLINK_HOME}. It is in the jar, so Flink's lib/ is all it needs. */
public final class Doctor {
    private Doctor() {}

    public static void main(String[] arguments) {
        if (arguments.length != 1 || !Files.isDirectory(Path.of(arguments[0], "lib"))) {
            System.err.println("millrace: doctor takes the folder of a Flink installation.");
            System.exit(2);
        }
        System.exit(new Examination(Path.of(arguments[0]), System.out).run() ? 0 : 3);
    }
}
