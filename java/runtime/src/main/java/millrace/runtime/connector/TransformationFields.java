package millrace.runtime.connector;

import millrace.runtime.PrivateField;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;

/**
 * The fields of Flink's transformations that connectors swap. Each call throws if this Flink lacks
 * the field, so ask for it when a table is claimed, before anything is changed.
 */
public final class TransformationFields {
    private TransformationFields() {}

    public static PrivateField source() {
        return new PrivateField(SourceTransformation.class, "source");
    }

    public static PrivateField sink() {
        return new PrivateField(SinkTransformation.class, "sink");
    }

    public static PrivateField operatorFactory() {
        return new PrivateField(OneInputTransformation.class, "operatorFactory");
    }

    /**
     * The change that gives a transformation another operator, which chains as the present one
     * does. Requires: the transformation has one input.
     */
    public static Runnable operatorSwap(Transformation<?> part, StreamOperator<?> operator) {
        PrivateField field = operatorFactory();
        StreamOperatorFactory<?> factory = SimpleOperatorFactory.of(operator);
        factory.setChainingStrategy(
                ((StreamOperatorFactory<?>) field.get(part)).getChainingStrategy());
        return () -> field.set(part, factory);
    }
}
