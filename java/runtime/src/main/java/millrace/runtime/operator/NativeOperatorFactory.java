package millrace.runtime.operator;

import millrace.runtime.NativeLibrary;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OperatorAttributes;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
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
    private final boolean multipleInputs;
    private final OperatorAttributes attributes;

    public NativeOperatorFactory(
            OperatorSpec operator,
            OutputSpec output,
            boolean multipleInputs,
            StreamOperatorFactory<?> stock) {
        this.multipleInputs = multipleInputs;
        this.operator = operator;
        this.output = output;
        attributes = stock.getOperatorAttributes();
        setChainingStrategy(stock.getChainingStrategy());
    }

    @Override
    public OperatorAttributes getOperatorAttributes() {
        return attributes;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T extends StreamOperator<Object>> T createStreamOperator(
            StreamOperatorParameters<Object> parameters) {
        NativeLibrary.require(buildId);
        return (T)
                (multipleInputs
                        ? new MultipleInputHost(parameters, operator, output)
                        : new OperatorHost(parameters, operator, output));
    }

    @Override
    @SuppressWarnings("rawtypes")
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return multipleInputs ? MultipleInputHost.class : OperatorHost.class;
    }
}
