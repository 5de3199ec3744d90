package millrace.paimon;

import java.util.function.Function;
import millrace.runtime.connector.AdapterLoader;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;

/** Recognises Paimon's tables, and hands those of a version that it knows to the adapter. */
public final class PaimonConnector implements NativeConnector {
    private static final String KNOWN_VERSION = "2.1";

    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return ask(source, adapter -> adapter.claimSource(source));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return ask(sink, adapter -> adapter.claimSink(sink));
    }

    private static <T> Claim<T> ask(
            TableBoundary boundary, Function<NativeConnector, Claim<T>> question) {
        Class<?> table = boundary.table().getClass();
        if (!table.getName().startsWith("org.apache.paimon.flink.")) {
            return Claim.notMine();
        }
        String version = version(table.getClassLoader());
        if (!version.startsWith(KNOWN_VERSION + ".")) {
            return Claim.declined("Paimon's version is " + version + ", not " + KNOWN_VERSION);
        }
        try {
            return question.apply(
                    AdapterLoader.instantiate(
                            "millrace.paimon.adapter.PaimonAdapter",
                            NativeConnector.class,
                            table.getClassLoader()));
        } catch (IllegalStateException | LinkageError e) {
            return Claim.declined("this build of Paimon is unknown: " + e.getMessage());
        }
    }

    private static String version(ClassLoader connector) {
        try {
            Class<?> versions = connector.loadClass("org.apache.paimon.utils.BuildVersions");
            return String.valueOf(versions.getField("PAIMON").get(null));
        } catch (ReflectiveOperationException e) {
            return "unknown";
        }
    }
}
