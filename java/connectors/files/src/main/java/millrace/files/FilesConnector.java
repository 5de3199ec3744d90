package millrace.files;

import java.util.function.Function;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.lines.FlinkLine;

/**
 * Claims the tables of Flink's filesystem connector. This class names none of that connector's, so
 * it loads when the connector is absent.
 */
public final class FilesConnector implements NativeConnector {
    private static final String PACKAGE = "org.apache.flink.connector.file.table.";

    @Override
    public boolean fitsRunningFlink() {
        return true;
    }

    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return claim(
                source, PACKAGE + "FileSystemTableSource", table -> FileSourceSwap.claim(table));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return claim(
                sink,
                PACKAGE + "FileSystemTableSink",
                table ->
                        FlinkLine.V1_20.isRunning()
                                ? Claim.declined("on Flink 1.20, files are written by Flink")
                                : FileSinkSwap.claim(table));
    }

    /** A method reference as {@code claimer} would link its class too early. */
    private static <T> Claim<T> claim(
            TableBoundary boundary, String className, Function<TableBoundary, Claim<T>> claimer) {
        Object table = boundary.table();
        if (table == null || !table.getClass().getName().equals(className)) {
            return Claim.notMine();
        }
        return isVisible(table.getClass())
                ? claimer.apply(boundary)
                : Claim.declined("flink-connector-files is not in Flink's lib folder");
    }

    private static boolean isVisible(Class<?> type) {
        try {
            return Class.forName(type.getName(), false, FilesConnector.class.getClassLoader())
                    == type;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
