package millrace.fluss;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/** The one version of Fluss's connector whose private parts we know. */
final class FlussVersion {
    private static final String KNOWN = "0.9.1-incubating";

    /** A job's jar that bundles Fluss has a manifest of its own. Then these tell the version. */
    private static final List<String> CLASSES =
            List.of(
                    "client.table.scanner.log.CompletedFetch",
                    "client.table.scanner.log.LogFetcher",
                    "client.table.scanner.log.LogFetchCollector",
                    "record.DefaultLogRecordBatch",
                    "utils.ArrowUtils",
                    "flink.source.reader.FlinkSourceSplitReader",
                    "flink.utils.FlussRowToFlinkRowConverter",
                    "flink.sink.writer.FlinkSinkWriter");

    private static final long CHECKSUM_OF_CLASSES = 0xF7626F5EL;

    private FlussVersion() {}

    /** Why the connector that has this class is not known, as a phrase for EXPLAIN. */
    static Optional<String> refusal(Class<?> ofConnector) {
        Package manifest = ofConnector.getPackage();
        if (String.valueOf(manifest.getImplementationTitle()).startsWith("Fluss : ")) {
            String version = manifest.getImplementationVersion();
            return KNOWN.equals(version)
                    ? Optional.empty()
                    : Optional.of("Fluss's connector is version " + version + ", not " + KNOWN);
        }
        return hasKnownClasses(ofConnector.getClassLoader())
                ? Optional.empty()
                : Optional.of("Fluss's classes are not those of version " + KNOWN);
    }

    private static boolean hasKnownClasses(ClassLoader loader) {
        CRC32 checksum = new CRC32();
        for (String name : CLASSES) {
            String file = (FlussConnector.PACKAGE + name).replace('.', '/') + ".class";
            try (InputStream code = loader.getResourceAsStream(file)) {
                if (code == null) {
                    return false;
                }
                checksum.update(code.readAllBytes());
            } catch (IOException e) {
                return false;
            }
        }
        return checksum.getValue() == CHECKSUM_OF_CLASSES;
    }
}
