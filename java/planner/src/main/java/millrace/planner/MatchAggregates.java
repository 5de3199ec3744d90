package millrace.planner;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import millrace.runtime.operator.AggregatingCall;
import millrace.runtime.operator.JvmCallSpec;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.agg.AggsHandlerCodeGenerator;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.types.logical.RowType;

/** A {@link MatchFormula}'s aggregates over one variable (operators/match/match_aggregation.h). */
final class MatchAggregates {
    private final Map<RexNode, RexInputRef> results = new LinkedHashMap<>();
    private final List<RexNode> arguments = new ArrayList<>();

    /** The call's operands read the input's fields. */
    RexInputRef resultOf(RexCall call, Supplier<RexInputRef> newField) {
        for (RexNode operand : call.getOperands()) {
            if (!arguments.contains(operand)) {
                arguments.add(operand);
            }
        }
        return results.computeIfAbsent(call, c -> newField.get());
    }

    Map<String, Object> describe(int variable, RexBuilder builder) {
        List<RexNode> calls = new ArrayList<>(results.keySet());
        return Map.of(
                "variable", variable,
                "arguments", arguments,
                "argumentType", JvmCallPlan.rowTypeOf(arguments),
                "aggCalls", aggregateCalls(calls, arguments),
                "calls", calls,
                "endFlag", builder.makeLiteral(true),
                "columns", results.values().stream().mapToInt(RexInputRef::getIndex).toArray());
    }

    static boolean isAggregate(RexNode expression) {
        return expression instanceof RexCall
                && ((RexCall) expression).getOperator() instanceof SqlAggFunction;
    }

    /**
     * Flink's code for such calls.
     *
     * @param row the flag of an {@link AggregatingCall}, and then the calls' operands
     */
    static JvmCallSpec generate(List<RexNode> calls, List<RexNode> row, PlannerBase planner) {
        RowType rowType = JvmCallPlan.rowTypeOf(row);
        AggregateInfoList infos =
                AggregateUtil.transformToStreamAggregateInfoList(
                        planner.getTypeFactory(),
                        rowType,
                        JavaScalaConversionUtil.toScala(aggregateCalls(calls, row)),
                        new boolean[calls.size()],
                        false,
                        false,
                        false);
        // Here Flink ignores the job's options too.
        CodeGeneratorContext context =
                new CodeGeneratorContext(
                        new Configuration(), planner.getFlinkContext().getClassLoader());
        GeneratedAggsHandleFunction handler =
                new AggsHandlerCodeGenerator(
                                context,
                                planner.createRelBuilder(),
                                JavaScalaConversionUtil.toScala(rowType.getChildren()),
                                false)
                        .needAccumulate()
                        .generateAggsHandler("MillraceMatchAggregates", infos);
        return new JvmCallSpec(
                AggregatingCall.of(handler, calls.size()),
                rowType,
                JvmCallPlan.rowTypeOf(calls),
                false);
    }

    /** The last of equal fields is never the flag. */
    @SuppressWarnings("deprecation") // The current form of create differs in Flink 1.20.
    private static List<AggregateCall> aggregateCalls(List<RexNode> calls, List<RexNode> row) {
        List<AggregateCall> planned = new ArrayList<>();
        for (RexNode each : calls) {
            RexCall call = (RexCall) each;
            planned.add(
                    AggregateCall.create(
                            (SqlAggFunction) call.getOperator(),
                            false,
                            call.getOperands().stream()
                                    .map(row::lastIndexOf)
                                    .collect(Collectors.toList()),
                            -1,
                            call.getType(),
                            call.getOperator().getName()));
        }
        return planned;
    }
}
