package millrace.fluss;

import java.util.Optional;
import millrace.runtime.connector.AdapterLoader;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.Claim;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.ExceptionUtils;

/** Changes Fluss's reader in place, so that it gives batches for its Arrow logs. */
public interface ReaderSeam {
    /** Requires: the reader has no splits yet. */
    BatchSourceReader.Decoding install(
            SourceReader<?, ?> reader, SourceSpec spec, MetricGroup metrics);

    /** For the classes of this source of Fluss's, if they have all that the seam needs. */
    static Claim<ReaderSeam> of(Source<?, ?, ?> stock) {
        Optional<String> refusal = FlussVersion.refusal(stock.getClass());
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        try {
            return Claim.of(
                    AdapterLoader.instantiate(
                            "millrace.fluss.adapter.ClientSeam",
                            ReaderSeam.class,
                            stock.getClass().getClassLoader()));
        } catch (IllegalStateException | LinkageError e) {
            Throwable cause =
                    ExceptionUtils.findThrowable(e, each -> each.getCause() == null).orElse(e);
            return Claim.declined("Fluss's connector has been altered: " + cause.getMessage());
        }
    }
}
