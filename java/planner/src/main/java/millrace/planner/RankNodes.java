package millrace.planner;

import java.util.Map;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecRank;
import org.apache.flink.table.runtime.operators.rank.AppendOnlyTopNFunction;
import org.apache.flink.table.runtime.operators.rank.ComparableRecordComparator;
import org.apache.flink.table.runtime.operators.rank.FastTop1Function;
import org.apache.flink.table.runtime.operators.rank.RetractableTopNFunction;
import org.apache.flink.table.runtime.operators.rank.UpdatableTopNFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.SortedMapSerializer;

/** Top-N. */
final class RankNodes implements NodeFamily {
    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        Object function = functionOf(stage);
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

    /** Flink reads these two when the operator opens, and never again. */
    @Override
    public void addFixedGauges(Stage stage, Map<String, Number> gauges) {
        Object function = functionOf(stage);
        if (function instanceof UpdatableTopNFunction) {
            gauges.put("topn.cache.size", PrivateField.read(function, "cacheSize", Long.class));
        } else if (function instanceof AppendOnlyTopNFunction
                || function instanceof FastTop1Function) {
            gauges.put("topn.cache.size", 0L);
        } else {
            return;
        }
        gauges.put("topn.cache.hitRate", 1.0);
    }

    /** Null unless the stage is a Top-N. */
    private static Object functionOf(Stage stage) {
        if (!(stage.owner instanceof StreamExecRank)) {
            return null;
        }
        OneInputTransformation<?, ?> rank = (OneInputTransformation<?, ?>) stage.transformation;
        return ((AbstractUdfStreamOperator<?, ?>) rank.getOperator()).getUserFunction();
    }
}
