package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import millrace.runtime.PrivateField;
import millrace.runtime.edge.BatchPartitioner;
import millrace.runtime.edge.RoutedPartitioner;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.OutputTag;

/** The changes to Flink's transformations that it has no setters for, and our virtual nodes. */
final class Transformations {
    private final PrivateField outputType = new PrivateField(Transformation.class, "outputType");
    private final PrivateField unionInputs = new PrivateField(UnionTransformation.class, "inputs");
    private final PrivateField keySelector =
            new PrivateField(KeyGroupStreamPartitioner.class, "keySelector");
    private final PrivateField oneFactory =
            new PrivateField(OneInputTransformation.class, "operatorFactory");
    private final PrivateField twoFactory =
            new PrivateField(TwoInputTransformation.class, "operatorFactory");
    private final PrivateField multipleFactory =
            new PrivateField(KeyedMultipleInputTransformation.class, "operatorFactory");
    private final PrivateField multipleInputs =
            new PrivateField(KeyedMultipleInputTransformation.class, "inputs");
    private final PrivateField multipleKeyType =
            new PrivateField(KeyedMultipleInputTransformation.class, "stateKeyType");
    private final List<PrivateField> oneInputs =
            List.of(new PrivateField(OneInputTransformation.class, "input"));
    private final List<PrivateField> twoInputs =
            List.of(
                    new PrivateField(TwoInputTransformation.class, "input1"),
                    new PrivateField(TwoInputTransformation.class, "input2"));
    private final PrivateField sinkInput = new PrivateField(SinkTransformation.class, "input");
    private final PrivateField sinkStream =
            new PrivateField(SinkTransformation.class, "inputStream");

    StreamOperatorFactory<?> factoryOf(Transformation<?> operator) {
        return (StreamOperatorFactory<?>) factoryField(operator).get(operator);
    }

    /** Without its state key, Flink builds no keyed backend for the operator. */
    void replaceOperator(Transformation<?> operator, StreamOperatorFactory<?> factory) {
        factoryField(operator).set(operator, factory);
        // The claim that Flink's backend had on managed memory passes to the native state.
        if (operator.getManagedMemorySlotScopeUseCases()
                .contains(ManagedMemoryUseCase.STATE_BACKEND)) {
            operator.declareManagedMemoryUseCaseAtOperatorScope(ManagedMemoryUseCase.OPERATOR, 1);
        }
        if (operator instanceof OneInputTransformation) {
            ((OneInputTransformation<?, ?>) operator).setStateKeySelector(null);
        } else if (hasMultipleInputs(operator)) {
            ((KeyedMultipleInputTransformation<?>) operator)
                    .getStateKeySelectors()
                    .replaceAll(selector -> null);
            multipleKeyType.set(operator, new NoKey());
        } else {
            ((TwoInputTransformation<?, ?, ?>) operator).setStateKeySelectors(null, null);
        }
    }

    /** For the web UI. Names stay Flink's, since metrics go by them. */
    static void markNative(Transformation<?> operator) {
        String description = operator.getDescription();
        operator.setDescription(
                "[Millrace] " + (description == null ? operator.getName() : description));
    }

    /** Whether Flink runs it in a task for any number of inputs, even if it has two. */
    static boolean hasMultipleInputs(Transformation<?> operator) {
        return operator instanceof KeyedMultipleInputTransformation;
    }

    @SuppressWarnings("unchecked")
    void setInput(Transformation<?> operator, int index, Transformation<?> input) {
        if (hasMultipleInputs(operator)) {
            ((List<Transformation<?>>) multipleInputs.get(operator)).set(index, input);
            return;
        }
        if (operator instanceof SinkTransformation) {
            // Flink adds the sink's operators to this stream when it makes the stream graph.
            DataStream<?> stream = ((SinkTransformation<?, ?>) operator).getInputStream();
            sinkStream.set(operator, new DataStream<>(stream.getExecutionEnvironment(), input));
            sinkInput.set(operator, input);
            return;
        }
        (operator instanceof OneInputTransformation ? oneInputs : twoInputs)
                .get(index)
                .set(operator, input);
    }

    /** A virtual node that merges streams of any types, and gives their receiver another. */
    @SuppressWarnings("unchecked")
    Transformation<Object> union(List<Transformation<?>> inputs, TypeInformation<Object> type) {
        Transformation<Object> union =
                new UnionTransformation<>(List.of((Transformation<Object>) inputs.get(0)));
        unionInputs.set(union, new ArrayList<>(inputs));
        outputType.set(union, type);
        return union;
    }

    static Transformation<?> sideOutput(Transformation<?> producer, OutputTag<Object> route) {
        return withUidOf(producer, new SideOutputTransformation<>(producer, route));
    }

    /**
     * A virtual node that does the work of the feed's exchange on a stream that may carry batches.
     * Requires: the feed has an exchange.
     *
     * @param routed whether the exchange is a sink's own, for which the producer picks the channels
     */
    @SuppressWarnings("unchecked")
    Transformation<?> exchange(Feed feed, Transformation<?> stream, RowType type, boolean routed) {
        StreamPartitioner<?> partitioner =
                feed.hashKeys == null
                        ? feed.exchange.getPartitioner()
                        : new BatchPartitioner(keySelectorOf(feed.exchange), type, feed.hashKeys);
        if (routed) {
            partitioner = new RoutedPartitioner(partitioner);
        }
        return withUidOf(
                feed.exchange,
                new PartitionTransformation<>(
                        (Transformation<Object>) stream,
                        (StreamPartitioner<Object>) partitioner,
                        feed.exchange.getExchangeMode()));
    }

    /** All of a compiled plan's transformations have a uid. A virtual node's goes into no ID. */
    private static Transformation<?> withUidOf(Transformation<?> stock, Transformation<?> virtual) {
        if (stock.getUid() != null) {
            virtual.setUid(stock.getUid() + "_" + virtual.getName());
        }
        return virtual;
    }

    @SuppressWarnings("unchecked")
    private KeySelector<RowData, RowData> keySelectorOf(PartitionTransformation<?> hashExchange) {
        return (KeySelector<RowData, RowData>) keySelector.get(hashExchange.getPartitioner());
    }

    private PrivateField factoryField(Transformation<?> operator) {
        if (hasMultipleInputs(operator)) {
            return multipleFactory;
        }
        return operator instanceof OneInputTransformation ? oneFactory : twoFactory;
    }

    /** Flink always asks the key type of multiple inputs for its serializer, and accepts none. */
    private static final class NoKey extends GenericTypeInfo<Object> {
        private static final long serialVersionUID = 1L;

        NoKey() {
            super(Object.class);
        }

        @Override
        public TypeSerializer<Object> createSerializer(SerializerConfig config) {
            return null;
        }
    }
}
