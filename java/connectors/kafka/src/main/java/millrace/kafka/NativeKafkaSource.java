package millrace.kafka;

import java.util.Set;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Flink's KafkaSource, with the same clients, enumerator and state, decoding in C++. */
final class NativeKafkaSource<S extends SourceSplit, C> implements Source<Object, S, C> {
    private static final long serialVersionUID = 1L;

    private final Source<Object, S, C> stock;
    private final SourceLayout layout;
    private final SourceSpec spec;

    @SuppressWarnings("unchecked")
    NativeKafkaSource(Source<?, S, C> stock, SourceLayout layout, SourceSpec spec) {
        this.stock = (Source<Object, S, C>) stock;
        this.layout = layout;
        this.spec = spec;
    }

    @Override
    public SourceReader<Object, S> createReader(SourceReaderContext context) throws Exception {
        StockDeserializer deserializer = new StockDeserializer(stock);
        return new BatchingReader<>(
                deserializer.createRecordReader(stock, context),
                new RecordDecoder(deserializer, layout, spec, context));
    }

    @Override
    public Boundedness getBoundedness() {
        return stock.getBoundedness();
    }

    @Override
    public SplitEnumerator<S, C> createEnumerator(SplitEnumeratorContext<S> context)
            throws Exception {
        return stock.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<S, C> restoreEnumerator(SplitEnumeratorContext<S> context, C checkpoint)
            throws Exception {
        return stock.restoreEnumerator(context, checkpoint);
    }

    @Override
    public SimpleVersionedSerializer<S> getSplitSerializer() {
        return stock.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
        return stock.getEnumeratorCheckpointSerializer();
    }

    @Override
    public Set<? extends WatermarkDeclaration> declareWatermarks() {
        return stock.declareWatermarks();
    }
}
