package millrace.iceberg;

import java.util.function.Function;
import millrace.runtime.connector.AdapterLoader;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;

/** Iceberg's tables. It names none of Iceberg's classes, which may lie in the job's jar. */
public final class IcebergConnector implements NativeConnector {
    private static final String PACKAGE = "org.apache.iceberg.flink.";
    private static final String ADAPTER = "millrace.iceberg.adapter.IcebergAdapter";

    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return claim(source, "source.IcebergTableSource", adapter -> adapter.claimSource(source));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return claim(sink, "IcebergTableSink", adapter -> adapter.claimSink(sink));
    }

    private static <T> Claim<T> claim(
            TableBoundary boundary, String className, Function<NativeConnector, Claim<T>> ask) {
        Object table = boundary.table();
        if (table == null || !table.getClass().getName().equals(PACKAGE + className)) {
            return Claim.notMine();
        }
        try {
            ClassLoader connector = table.getClass().getClassLoader();
            return ask.apply(AdapterLoader.instantiate(ADAPTER, NativeConnector.class, connector));
        } catch (LinkageError e) {
            return Claim.declined("the Iceberg connector is of another build: " + e);
        }
    }
}
