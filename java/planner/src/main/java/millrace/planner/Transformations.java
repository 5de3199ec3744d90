package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.table.data.RowData;

/** The changes to Flink's transformations that it has no setters for. */
final class Transformations {
    private final PrivateField outputType = new PrivateField(Transformation.class, "outputType");
    private final PrivateField unionInputs = new PrivateField(UnionTransformation.class, "inputs");
    private final PrivateField keySelector =
            new PrivateField(KeyGroupStreamPartitioner.class, "keySelector");
    private final PrivateField oneFactory =
            new PrivateField(OneInputTransformation.class, "operatorFactory");
    private final PrivateField twoFactory =
            new PrivateField(TwoInputTransformation.class, "operatorFactory");
    private final List<PrivateField> oneInputs =
            List.of(new PrivateField(OneInputTransformation.class, "input"));
    private final List<PrivateField> twoInputs =
            List.of(
                    new PrivateField(TwoInputTransformation.class, "input1"),
                    new PrivateField(TwoInputTransformation.class, "input2"));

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
        } else {
            ((TwoInputTransformation<?, ?, ?>) operator).setStateKeySelectors(null, null);
        }
    }

    void setInput(Transformation<?> operator, int index, Transformation<?> input) {
        (operator instanceof OneInputTransformation ? oneInputs : twoInputs)
                .get(index)
                .set(operator, input);
    }

    void setOutputType(Transformation<?> transformation, TypeInformation<?> type) {
        outputType.set(transformation, type);
    }

    /** A virtual node that merges streams of any types, and gives their receiver another. */
    @SuppressWarnings("unchecked")
    Transformation<Object> union(List<Transformation<?>> inputs, TypeInformation<Object> type) {
        Transformation<Object> union =
                new UnionTransformation<>(List.of((Transformation<Object>) inputs.get(0)));
        unionInputs.set(union, new ArrayList<>(inputs));
        setOutputType(union, type);
        return union;
    }

    @SuppressWarnings("unchecked")
    KeySelector<RowData, RowData> keySelectorOf(PartitionTransformation<?> hashExchange) {
        return (KeySelector<RowData, RowData>) keySelector.get(hashExchange.getPartitioner());
    }

    private PrivateField factoryField(Transformation<?> operator) {
        return operator instanceof OneInputTransformation ? oneFactory : twoFactory;
    }
}
