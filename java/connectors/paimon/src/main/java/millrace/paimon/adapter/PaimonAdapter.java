package millrace.paimon.adapter;

import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;

/** The way into the classes that see Paimon's. */
public final class PaimonAdapter implements NativeConnector {
    @Override
    public Claim<NativeSource> claimSource(TableBoundary source) {
        return SourceSwap.claim(source);
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary sink) {
        return SinkSwap.claim(sink);
    }
}
