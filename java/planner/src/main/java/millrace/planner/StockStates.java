package millrace.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import millrace.runtime.PrivateField;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import millrace.runtime.state.StateTypes;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.spec.OverSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGlobalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecOverAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecRank;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSink;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWindowAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfo;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.plan.utils.DistinctInfo;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.dataview.DataViewSpec;
import org.apache.flink.table.runtime.dataview.ListViewSpec;
import org.apache.flink.table.runtime.dataview.MapViewSpec;
import org.apache.flink.table.runtime.operators.rank.ComparableRecordComparator;
import org.apache.flink.table.runtime.operators.rank.RetractableTopNFunction;
import org.apache.flink.table.runtime.types.PlannerTypeUtils;
import org.apache.flink.table.runtime.typeutils.ExternalSerializer;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.runtime.typeutils.SortedMapSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * The serializers of a stock operator's state that its inputs' types do not give: those of
 * accumulators and their views, and those that hold generated code.
 */
final class StockStates {
    private final Map<String, TypeSerializer<?>> values = new HashMap<>();
    private final Map<String, TypeSerializer<?>> mapKeys = new HashMap<>();

    private StockStates() {}

    /** Requires: the stage is keyed, and its transformation is still Flink's. */
    static StateTypes of(Stage stage, FlinkTypeFactory types) {
        StockStates states = new StockStates();
        ExecNode<?> node = stage.owner;
        if (node instanceof StreamExecGroupAggregate) {
            states.addAccumulators("accState", groupAggregates(node, types));
        } else if (node instanceof StreamExecWindowAggregate) {
            states.addAccumulators("window-aggs", windowAggregates(node, inputOf(node), types));
        } else if (node instanceof StreamExecGlobalWindowAggregate) {
            RowType input = PrivateField.read(node, "localAggInputRowType", RowType.class);
            states.addAccumulators("window-aggs", windowAggregates(node, input, types));
        } else if (node instanceof StreamExecOverAggregate) {
            states.addAccumulators("accState", overAggregates(node, types));
        } else if (node instanceof StreamExecSink) {
            Object materializer = SinkOperators.addedByPlanner(stage.transformation);
            states.values.put(
                    "values", new ListSerializer<>(SinkOperators.rowSerializerOf(materializer)));
        } else if (node instanceof StreamExecRank) {
            states.addSortedMap((OneInputTransformation<?, ?>) stage.transformation);
        }
        return new StateTypes(
                keyOf(stage.transformation).toSerializer(),
                new ArrayList<>(stage.node.inputs),
                states.values,
                states.mapKeys);
    }

    static AggregateInfoList groupAggregates(ExecNode<?> node, FlinkTypeFactory types) {
        return AggregateUtil.transformToStreamAggregateInfoList(
                types,
                inputOf(node),
                JavaScalaConversionUtil.toScala(callsOf(node)),
                PrivateField.read(node, "aggCallNeedRetractions", boolean[].class),
                PrivateField.read(node, "needRetraction", Boolean.class),
                true,
                true);
    }

    static List<DataViewSpec> viewsOf(AggregateInfoList aggregates) {
        List<DataViewSpec> views = new ArrayList<>();
        for (AggregateInfo aggregate : aggregates.aggInfos()) {
            views.addAll(Arrays.asList(aggregate.viewSpecs()));
        }
        for (DistinctInfo distinct : aggregates.distinctInfos()) {
            views.add(distinct.dataViewSpec().get());
        }
        return views;
    }

    private static AggregateInfoList windowAggregates(
            ExecNode<?> node, RowType input, FlinkTypeFactory types) {
        return AggregateUtil.deriveStreamWindowAggregateInfoList(
                types,
                input,
                JavaScalaConversionUtil.toScala(callsOf(node)),
                PrivateField.read(node, "needRetraction", Boolean.class),
                PrivateField.read(node, "windowing", WindowingStrategy.class).getWindow(),
                true);
    }

    /** The calls take the input's fields, followed by the constants. */
    private static AggregateInfoList overAggregates(ExecNode<?> node, FlinkTypeFactory types) {
        OverSpec over = NodeFacts.overSpecOf(node);
        OverSpec.GroupSpec group = over.getGroups().get(0);
        List<LogicalType> arguments = new ArrayList<>(inputOf(node).getChildren());
        over.getConstants()
                .forEach(c -> arguments.add(FlinkTypeFactory.toLogicalType(c.getType())));
        boolean isBounded = !group.getLowerBound().isUnbounded();
        boolean[] retracting = new boolean[group.getAggCalls().size()];
        Arrays.fill(retracting, isBounded);
        return AggregateUtil.transformToStreamAggregateInfoList(
                types,
                RowType.of(arguments.toArray(LogicalType[]::new)),
                JavaScalaConversionUtil.toScala(group.getAggCalls()),
                retracting,
                isBounded,
                true,
                true);
    }

    private static List<AggregateCall> callsOf(ExecNode<?> node) {
        return Arrays.asList(PrivateField.read(node, "aggCalls", AggregateCall[].class));
    }

    private static RowType inputOf(ExecNode<?> node) {
        return (RowType) node.getInputEdges().get(0).getOutputType();
    }

    static InternalTypeInfo<?> keyOf(Transformation<?> operator) {
        TypeInformation<?> key =
                operator instanceof OneInputTransformation
                        ? ((OneInputTransformation<?, ?>) operator).getStateKeyType()
                        : ((TwoInputTransformation<?, ?, ?>) operator).getStateKeyType();
        return (InternalTypeInfo<?>) key;
    }

    static LogicalType[] accumulatorTypes(AggregateInfoList aggregates) {
        return Arrays.stream(aggregates.getAccTypes())
                .map(StockStates::storedType)
                .toArray(LogicalType[]::new);
    }

    /** The type as Flink stores it, which differs for functions of the old kind. */
    static LogicalType storedType(DataType type) {
        return PlannerTypeUtils.removeLegacyTypes(type.getLogicalType());
    }

    private void addAccumulators(String name, AggregateInfoList aggregates) {
        values.put(name, new RowDataSerializer(accumulatorTypes(aggregates)));
        viewsOf(aggregates).forEach(this::addView);
    }

    @SuppressWarnings("deprecation") // Functions of the old kind bring serializers of their own.
    private void addView(DataViewSpec view) {
        String name = view.getStateId();
        if (view instanceof ListViewSpec) {
            ListViewSpec list = (ListViewSpec) view;
            values.put(name, serializer(list.getElementSerializer(), list::getElementDataType));
            return;
        }
        MapViewSpec map = (MapViewSpec) view;
        mapKeys.put(name, serializer(map.getKeySerializer(), map::getKeyDataType));
        values.put(name, serializer(map.getValueSerializer(), map::getValueDataType));
        if (map.containsNullKey()) {
            values.put(name + JvmAggregatesSpec.NULL_KEY_SUFFIX, values.get(name));
        }
    }

    private static TypeSerializer<?> serializer(
            Optional<TypeSerializer<?>> own, Supplier<DataType> type) {
        return own.orElseGet(() -> ExternalSerializer.of(type.get()));
    }

    private void addSortedMap(OneInputTransformation<?, ?> rank) {
        Object function = ((AbstractUdfStreamOperator<?, ?>) rank.getOperator()).getUserFunction();
        if (function instanceof RetractableTopNFunction) {
            values.put(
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
