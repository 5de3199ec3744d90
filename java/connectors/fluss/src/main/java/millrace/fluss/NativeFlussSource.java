package millrace.fluss;

import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.slf4j.LoggerFactory;

/** Fluss's source, with the same client, enumerator, reader and state, decoding in C++. */
final class NativeFlussSource<S extends SourceSplit, E> extends WrappingSource<S, E> {
    private static final long serialVersionUID = 1L;

    private final SourceSpec spec;

    NativeFlussSource(Source<?, S, E> stock, SourceSpec spec) {
        super(stock);
        this.spec = spec;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SourceReader<Object, S> createReader(SourceReaderContext context) throws Exception {
        SourceReader<Object, S> reader = (SourceReader<Object, S>) stock.createReader(context);
        // A TaskManager may have another connector in its lib folder than the planner had.
        Claim<ReaderSeam> seam = ReaderSeam.of(stock);
        BatchSourceReader.Decoding decoding = () -> {};
        if (seam.value().isPresent()) {
            decoding = seam.value().get().install(reader, spec, context.metricGroup());
        } else {
            LoggerFactory.getLogger(NativeFlussSource.class)
                    .warn("Millrace reads Fluss by rows: {}.", seam.reason().get());
        }
        return new BatchSourceReader<>(reader, decoding, spec, context);
    }
}
