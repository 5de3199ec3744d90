package millrace.iceberg.adapter;

import java.util.function.Supplier;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import org.apache.iceberg.IcebergBuild;

/**
 * Takes over tables of the one release that it follows. Positions in checkpoints depend on details
 * of Iceberg's filters, which a patch release may change with no change of any member.
 */
public final class IcebergAdapter implements NativeConnector {
    private static final String VERSION = "1.11.0";

    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return claim(() -> NativeIcebergSource.claim(source));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return claim(() -> SinkSwap.claim(sink));
    }

    private static <T> Claim<T> claim(Supplier<T> claimer) {
        if (!IcebergBuild.version().equals(VERSION)) {
            return Claim.declined(
                    "Iceberg has version " + IcebergBuild.version() + ", not " + VERSION);
        }
        try {
            return Claim.of(claimer.get());
        } catch (Declined e) {
            return Claim.declined(e.getMessage());
        }
    }
}
