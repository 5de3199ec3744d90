package millrace.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.utils.AggregateInfo;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.DistinctInfo;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.dataview.DataViewSpec;
import org.apache.flink.table.runtime.types.PlannerTypeUtils;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import scala.collection.Seq;

/** The aggregate calls of a node, with the accumulators and views that Flink gives them. */
final class NodeAggregates {
    /** Of the state that holds the accumulator rows. Null if the node keeps none. */
    final String stateName;

    final AggregateInfoList infos;

    /** The rows whose fields the calls name. */
    final RowType input;

    /** In a phase that takes partial accumulators, their form. Otherwise null. */
    AggregateInfoList partialInfos;

    /** The handlers must have these methods, and Flink checks each function for them. */
    boolean retracts;

    boolean mergesStored;
    boolean isIncremental;

    /** Whether Flink emits a result only if its equaliser tells it from the one before. */
    boolean comparesResults;

    boolean viewsExpire;

    /** The fields of the node's output that are results. */
    List<LogicalType> resultTypes = List.of();

    /** The rows of a window's table aggregate, which are packed into one result. Or null. */
    RowType packedRows;

    NodeAggregates(String stateName, AggregateInfoList infos, RowType input) {
        this.stateName = stateName;
        this.infos = infos;
        this.input = input;
    }

    /** For a node whose output has the results from this field on. */
    NodeAggregates withResults(ExecNode<?> node, int first) {
        int count = infos.getActualAggregateCalls().length;
        resultTypes = node.getOutputType().getChildren().subList(first, first + count);
        return this;
    }

    static Optional<NodeAggregates> of(ExecNode<?> node, FlinkTypeFactory types) {
        return NodeFamily.ALL.stream()
                .flatMap(family -> family.aggregatesOf(node, types).stream())
                .findFirst();
    }

    static Seq<AggregateCall> callsOf(ExecNode<?> node) {
        return JavaScalaConversionUtil.toScala(callListOf(node));
    }

    static List<AggregateCall> callListOf(ExecNode<?> node) {
        return Arrays.asList(PrivateField.read(node, "aggCalls", AggregateCall[].class));
    }

    LogicalType[] accumulatorTypes() {
        return typesOf(infos);
    }

    RowType partialType() {
        return RowType.of(typesOf(partialInfos == null ? infos : partialInfos));
    }

    RowType resultType() {
        return RowType.of(resultTypes.toArray(LogicalType[]::new));
    }

    private static LogicalType[] typesOf(AggregateInfoList infos) {
        return Arrays.stream(infos.getAccTypes())
                .map(NodeAggregates::storedType)
                .toArray(LogicalType[]::new);
    }

    /** The data views that live in state. */
    List<DataViewSpec> views() {
        List<DataViewSpec> views = new ArrayList<>();
        for (AggregateInfo aggregate : infos.aggInfos()) {
            views.addAll(Arrays.asList(aggregate.viewSpecs()));
        }
        for (DistinctInfo distinct : infos.distinctInfos()) {
            if (distinct.dataViewSpec().isDefined()) {
                views.add(distinct.dataViewSpec().get());
            }
        }
        return views;
    }

    /** The type as Flink stores it, which differs for functions of the old kind. */
    static LogicalType storedType(DataType type) {
        return PlannerTypeUtils.removeLegacyTypes(type.getLogicalType());
    }
}
