package millrace.planner;

import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.operator.OperatorSpec;
import millrace.runtime.operator.SourceSpec;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.abilities.source.SourceAbilitySpec;
import org.apache.flink.table.planner.plan.abilities.source.WatermarkPushDownSpec;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecTableSourceScan;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecCalc;
import org.apache.flink.table.watermark.WatermarkParams;

/** The watermark that Flink pushed into a source, planned as a Calc over the source's rows. */
final class PushedWatermark {
    private final CommonExecTableSourceScan scan;
    private final WatermarkPushDownSpec spec;
    private final NodeWriter writer;

    private String demand = BatchBuilder.EVERYTHING;
    private List<String> jvmExpressions;

    private PushedWatermark(
            CommonExecTableSourceScan scan, WatermarkPushDownSpec spec, NodeWriter writer) {
        this.scan = scan;
        this.spec = spec;
        this.writer = writer;
    }

    static Optional<PushedWatermark> of(CommonExecTableSourceScan scan, NodeWriter writer) {
        List<SourceAbilitySpec> abilities = scan.getTableSourceSpec().getSourceAbilities();
        return Optional.ofNullable(abilities).stream()
                .flatMap(List::stream)
                .filter(WatermarkPushDownSpec.class::isInstance)
                .reduce((earlier, later) -> later)
                .map(spec -> new PushedWatermark(scan, (WatermarkPushDownSpec) spec, writer));
    }

    /** Only Flink's generator may call a user's function, or a row would be given to it twice. */
    SourceSpec.Watermarks plan(NativeSource source, int batchSize, RexBuilder rexBuilder) {
        StreamExecCalc node = asCalc();
        Stage stage = new Stage("watermark", node, null, 1, writer.describe(node));
        OperatorSpec calc = null;
        jvmExpressions = List.of(spec.getWatermarkExpr().toString());
        if (stage.refusal(new BuiltRows()).isEmpty()) {
            calc = stage.plan(BatchBuilder.EVERYTHING, batchSize, rexBuilder);
            demand = stage.inputDemand(0);
            jvmExpressions = stage.jvmExpressions();
        }
        WatermarkParams params = PrivateField.read(spec, "watermarkParams", WatermarkParams.class);
        return new SourceSpec.Watermarks(
                jvmExpressions.isEmpty() ? calc : null,
                source.emitsWatermarksOnEvent()
                        || (params != null && params.getEmitStrategy().isOnEvent()));
    }

    /** Requires: it was planned. */
    String demand() {
        return demand;
    }

    /** Requires: it was planned. */
    List<String> jvmExpressions() {
        return jvmExpressions;
    }

    /** It takes the scan's ID, since a new one would shift those of later plans. */
    private StreamExecCalc asCalc() {
        List<RexNode> projection = List.of(spec.getWatermarkExpr());
        StreamExecCalc calc =
                new StreamExecCalc(
                        scan.getId(),
                        ExecNodeContext.newContext(StreamExecCalc.class),
                        scan.getPersistedConfig(),
                        projection,
                        null,
                        List.of(InputProperty.DEFAULT),
                        JvmCallPlan.rowTypeOf(projection),
                        "watermark");
        calc.setInputEdges(List.of(ExecEdge.builder().source(scan).target(calc).build()));
        return calc;
    }
}
