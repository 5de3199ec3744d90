package millrace.planner;

import java.util.Arrays;
import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGlobalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecIncrementalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLocalGroupAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.operators.bundle.KeyedMapBundleOperator;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;
import scala.collection.Seq;

/** Aggregates without windows. */
final class GroupAggregateNodes implements NodeFamily {
    private static final String STATE_NAME = "accState";

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (node instanceof StreamExecGroupAggregate) {
            return Optional.of(withResults(ofRows(node, STATE_NAME, types), node));
        }
        if (node instanceof StreamExecLocalGroupAggregate) {
            return Optional.of(ofRows(node, null, types));
        }
        if (node instanceof StreamExecIncrementalGroupAggregate) {
            return Optional.of(ofIncremental(node, types));
        }
        if (node instanceof StreamExecGlobalGroupAggregate) {
            return Optional.of(withResults(ofGlobal(node, types), node));
        }
        return Optional.empty();
    }

    private static NodeAggregates ofRows(ExecNode<?> node, String state, FlinkTypeFactory types) {
        RowType input = NodeFamily.inputOf(node);
        NodeAggregates aggregates =
                new NodeAggregates(state, infos(node, input, null, state != null, types), input);
        aggregates.retracts = PrivateField.read(node, "needRetraction", Boolean.class);
        return aggregates;
    }

    private static NodeAggregates ofGlobal(ExecNode<?> node, FlinkTypeFactory types) {
        RowType input = PrivateField.read(node, "localAggInputRowType", RowType.class);
        Integer countStar = PrivateField.read(node, "indexOfCountStar", Integer.class);
        NodeAggregates aggregates =
                new NodeAggregates(STATE_NAME, infos(node, input, countStar, true, types), input);
        aggregates.partialInfos = infos(node, input, countStar, false, types);
        return aggregates;
    }

    private static NodeAggregates ofIncremental(ExecNode<?> node, FlinkTypeFactory types) {
        RowType input = PrivateField.read(node, "partialLocalAggInputType", RowType.class);
        Seq<AggregateCall> calls =
                JavaScalaConversionUtil.toScala(
                        Arrays.asList(
                                PrivateField.read(
                                        node, "partialOriginalAggCalls", AggregateCall[].class)));
        boolean[] retracting =
                PrivateField.read(node, "partialAggCallNeedRetractions", boolean[].class);
        boolean countsRows = PrivateField.read(node, "partialAggNeedRetraction", Boolean.class);
        NodeAggregates aggregates =
                new NodeAggregates(
                        null,
                        AggregateUtil.createIncrementalAggInfoList(
                                types, input, calls, retracting, countsRows),
                        input);
        aggregates.partialInfos =
                AggregateUtil.createPartialAggInfoList(
                        types, input, calls, retracting, countsRows, false);
        aggregates.isIncremental = true;
        aggregates.viewsExpire = bundlesWithTtl(node);
        return aggregates;
    }

    private static NodeAggregates withResults(NodeAggregates aggregates, ExecNode<?> node) {
        aggregates.comparesResults = true;
        aggregates.viewsExpire = bundlesWithTtl(node);
        return aggregates.withResults(
                node, PrivateField.read(node, "grouping", int[].class).length);
    }

    /** Requires: the node's transformation is still Flink's. */
    private static boolean bundlesWithTtl(ExecNode<?> node) {
        Object operator =
                ((OneInputTransformation<?, ?>) QueryGraph.transformationOf(node)).getOperator();
        if (!(operator instanceof KeyedMapBundleOperator)) {
            return false;
        }
        Object function = PrivateField.read(operator, "function", Object.class);
        return PrivateField.read(function, "stateRetentionTime", Long.class) > 0;
    }

    /** Views that are not in state lie within their accumulators. */
    static AggregateInfoList infos(
            ExecNode<?> node,
            RowType input,
            Integer countStar,
            boolean viewsInState,
            FlinkTypeFactory types) {
        return AggregateUtil.transformToStreamAggregateInfoList(
                types,
                input,
                NodeAggregates.callsOf(node),
                PrivateField.read(node, "aggCallNeedRetractions", boolean[].class),
                PrivateField.read(node, "needRetraction", Boolean.class),
                Option.apply(countStar),
                viewsInState,
                true);
    }
}
