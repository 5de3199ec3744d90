package millrace.planner;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import millrace.runtime.aggregate.AccumulatorsSpec;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import millrace.runtime.aggregate.JvmGroupAggregateSpec;
import millrace.runtime.aggregate.PackedTableHandler;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.EqualiserCodeGenerator;
import org.apache.flink.table.planner.codegen.agg.AggsHandlerCodeGenerator;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceAggsHandleFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Has Flink generate the code of a stage's aggregates, which lack a kernel. */
final class AggregateCode {
    private final Stage stage;
    private final PlannerBase planner;
    private final NodeAggregates aggregates;

    private AggregateCode(Stage stage, PlannerBase planner) {
        this.stage = stage;
        this.planner = planner;
        aggregates = NodeAggregates.of(stage.owner, planner.getTypeFactory()).orElseThrow();
    }

    /** Requires: the stage's transformation is still Flink's. */
    static JvmAggregatesSpec of(Stage stage, PlannerBase planner) {
        List<String> stateNames = new ArrayList<>();
        for (JsonNode state : stage.node.member("aggregates").get("states")) {
            stateNames.add(state.get("name").textValue());
        }
        StreamOperatorFactory<?> factory =
                ((OneInputTransformation<?, ?>) stage.transformation).getOperatorFactory();
        if (factory instanceof UdfStreamOperatorFactory) {
            Function stock = ((UdfStreamOperatorFactory<?>) factory).getUserFunction();
            if (JvmGroupAggregateSpec.takes(stock)) {
                List<LogicalType> fields = stage.node.output.getChildren();
                return new JvmGroupAggregateSpec(
                        stock,
                        stage.node.inputs.get(0).getFieldCount(),
                        fields.subList(stage.node.member("grouping").size(), fields.size()),
                        stateNames);
            }
        }
        return new AggregateCode(stage, planner).generate(stateNames.subList(1, stateNames.size()));
    }

    private AccumulatorsSpec generate(List<String> viewNames) {
        AccumulatorsSpec spec = new AccumulatorsSpec();
        spec.inputArity = aggregates.input.getFieldCount();
        spec.storedType = RowType.of(aggregates.accumulatorTypes());
        spec.partialType = aggregates.partialType();
        spec.resultType = aggregates.resultType();
        spec.rowCountField = aggregates.infos.getIndexOfCountStar();
        spec.viewNames = new ArrayList<>(viewNames);
        spec.viewsExpire = aggregates.viewsExpire;
        if (aggregates.comparesResults) {
            spec.equaliser =
                    new EqualiserCodeGenerator(
                                    spec.resultType.getChildren().toArray(LogicalType[]::new),
                                    stage.node.classLoader)
                            .generateRecordEqualiser("ResultEqualiser");
        }
        if (aggregates.partialInfos == null) {
            spec.stored = handler(ofRows(), aggregates.infos);
            return spec;
        }
        spec.held = handler(ofPartials(), aggregates.partialInfos);
        if (aggregates.isIncremental) {
            spec.incremental = ofPartials().generateAggsHandler("Increments", aggregates.infos);
        } else {
            spec.stored = handler(ofPartials(), aggregates.infos);
        }
        if (aggregates.mergesStored) {
            spec.merger = handler(generator().needMerge(0, false, null), aggregates.infos);
        }
        return spec;
    }

    private AggsHandlerCodeGenerator ofRows() {
        AggsHandlerCodeGenerator generator = generator().needAccumulate();
        if (aggregates.retracts) {
            generator.needRetract();
        }
        return aggregates.mergesStored ? generator.needMerge(0, false, null) : generator;
    }

    private AggsHandlerCodeGenerator ofPartials() {
        return generator().needMerge(0, true, aggregates.partialInfos.getAccTypes());
    }

    /** Each row that a handler gets has bytes of its own, so it need copy no field. */
    private AggsHandlerCodeGenerator generator() {
        return new AggsHandlerCodeGenerator(
                new CodeGeneratorContext(stage.node.config, stage.node.classLoader),
                planner.createRelBuilder(),
                JavaScalaConversionUtil.toScala(aggregates.input.getChildren()),
                false);
    }

    private GeneratedNamespaceAggsHandleFunction<Long> handler(
            AggsHandlerCodeGenerator generator, AggregateInfoList infos) {
        if (aggregates.packedRows != null) {
            return new PackedTableHandler.Code(
                    generator.generateNamespaceTableAggsHandler(
                            "TableAggregate",
                            infos,
                            JavaScalaConversionUtil.toScala(List.of()),
                            Long.class,
                            ZoneOffset.UTC),
                    aggregates.packedRows,
                    infos.getIndexOfCountStar());
        }
        return generator.generateNamespaceAggsHandler(
                "Aggregates",
                infos,
                JavaScalaConversionUtil.toScala(List.of()),
                Long.class,
                ZoneOffset.UTC);
    }
}
