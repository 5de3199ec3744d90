package millrace.files;

import java.util.Optional;
import millrace.columnar.Conventions;
import millrace.runtime.PrivateField;

/** Knows flink-parquet's objects by name, since that may be shaded or lie in the job's jar. */
final class FlinkParquet {
    static final String PACKAGE = "org.apache.flink.formats.parquet.";

    private FlinkParquet() {}

    static boolean is(Object object, String className) {
        return object.getClass().getName().equals(PACKAGE + className);
    }

    /**
     * Both known releases read and write alike. A job's own jar does not tell the version, so there
     * only a missing member shows another.
     */
    static Optional<String> refusal(Object format) {
        Package jar = format.getClass().getPackage();
        String title = String.valueOf(jar.getImplementationTitle());
        String version = String.valueOf(jar.getImplementationVersion());
        boolean isFlinks = title.matches("Flink : Formats : (SQL )?Parquet");
        return isFlinks && !version.matches("2\\.[23]\\D.*")
                ? Optional.of("flink-parquet has version " + version + ", not 2.2 or 2.3")
                : Optional.empty();
    }

    static Conventions conventions(Object format, String utcField) {
        return PrivateField.read(format, utcField, Boolean.class)
                ? Conventions.FLINK_UTC
                : Conventions.FLINK_LOCAL;
    }
}
