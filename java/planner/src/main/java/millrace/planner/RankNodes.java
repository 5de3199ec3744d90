package millrace.planner;

import millrace.runtime.PrivateField;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecRank;
import org.apache.flink.table.runtime.operators.rank.ComparableRecordComparator;
import org.apache.flink.table.runtime.operators.rank.RetractableTopNFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.SortedMapSerializer;

/** Top-N. */
final class RankNodes implements NodeFamily {
    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (!(stage.owner instanceof StreamExecRank)) {
            return;
        }
        OneInputTransformation<?, ?> rank = (OneInputTransformation<?, ?>) stage.transformation;
        Object function = ((AbstractUdfStreamOperator<?, ?>) rank.getOperator()).getUserFunction();
        if (function instanceof RetractableTopNFunction) {
            states.addValue(
                    "sorted-map",
                    new SortedMapSerializer<>(
                            PrivateField.read(
                                    function,
                                    "serializableComparator",
                                    ComparableRecordComparator.class),
                            PrivateField.read(function, "sortKeyType", InternalTypeInfo.class)
                                    .toRowSerializer(),
                            LongSerializer.INSTANCE));
        }
    }
}
