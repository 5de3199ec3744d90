package millrace.kafka;

import millrace.runtime.connector.WrappingSource;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;

/** Flink's KafkaSource, with the same clients, enumerator and state, decoding in C++. */
final class NativeKafkaSource<S extends SourceSplit, C> extends WrappingSource<S, C> {
    private static final long serialVersionUID = 1L;

    private final SourceLayout layout;
    private final SourceSpec spec;

    NativeKafkaSource(Source<?, S, C> stock, SourceLayout layout, SourceSpec spec) {
        super(stock);
        this.layout = layout;
        this.spec = spec;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SourceReader<Object, S> createReader(SourceReaderContext context) throws Exception {
        StockDeserializer deserializer = new StockDeserializer(stock);
        return new BatchingReader<>(
                deserializer.createRecordReader((Source<Object, S, C>) stock, context),
                new RecordDecoder(deserializer, layout, spec, context));
    }
}
