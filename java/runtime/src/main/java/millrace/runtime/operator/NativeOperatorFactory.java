package millrace.runtime.operator;

import millrace.runtime.NativeLibrary;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Takes the place of a stock operator's factory. It must not be a YieldingOperatorFactory: that
 * would cut the chain behind a legacy source, and so change operator IDs.
 */
public final class NativeOperatorFactory extends AbstractStreamOperatorFactory<Object> {
    private static final long serialVersionUID = 1L;

    private final String buildId = NativeLibrary.buildId();
    private final OperatorSpec operator;
    private final OutputSpec output;

    public NativeOperatorFactory(
            OperatorSpec operator, OutputSpec output, ChainingStrategy stockChaining) {
        this.operator = operator;
        this.output = output;
        setChainingStrategy(stockChaining);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T extends StreamOperator<Object>> T createStreamOperator(
            StreamOperatorParameters<Object> parameters) {
        NativeLibrary.require(buildId);
        return (T) new OperatorHost(parameters, operator, output);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return OperatorHost.class;
    }
}
