package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.operator.JvmCallSpec;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.data.BoxedWrapperRowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator$;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.typeutils.TypeCheckUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import scala.Option;

/** Expressions that C++ leaves to the JVM (JvmCall in core/host.h), and Flink's code for them. */
final class JvmCallPlan {
    private final NodeDescription node;
    private final List<RexNode> arguments = new ArrayList<>();
    private final List<RexNode> results = new ArrayList<>();
    private final RexNode condition;
    private final boolean standby;
    private final boolean inner;

    JvmCallPlan(NodeDescription node, JsonNode call) {
        this.node = node;
        call.get("arguments").forEach(id -> arguments.add(node.expression(id)));
        call.get("results").forEach(id -> results.add(node.expression(id)));
        condition = call.hasNonNull("condition") ? node.expression(call.get("condition")) : null;
        standby = call.get("standby").booleanValue();
        inner = call.get("inner").booleanValue();
    }

    /** The expressions as Flink's EXPLAIN writes them; none if a kernel normally does the work. */
    List<String> describe() {
        if (standby) {
            return List.of();
        }
        List<String> fields = new ArrayList<>();
        node.inputs.forEach(input -> fields.addAll(input.getFieldNames()));
        node.member("derivedFields").forEach(field -> fields.add(field.get("name").textValue()));
        return Stream.concat(Stream.ofNullable(condition), results.stream())
                .map(
                        e ->
                                FlinkRexUtil.getExpressionString(
                                        e,
                                        JavaScalaConversionUtil.toScala(
                                                NamedField.namesIn(e, fields))))
                .collect(Collectors.toList());
    }

    /** Of converting one row's arguments and results. Flink's code then reads them as usual. */
    double cost(Costs costs) {
        if (standby) {
            return 0;
        }
        RowType argumentType = rowTypeOf(arguments);
        return costs.of(Costs.Step.OUT, argumentType, BatchBuilder.EVERYTHING)
                + costs.of(Costs.Step.READ, argumentType, BatchBuilder.EVERYTHING)
                + costs.of(Costs.Step.IN, rowTypeOf(results), BatchBuilder.EVERYTHING);
    }

    JvmCallSpec generate(RexBuilder builder) {
        if (results.stream().anyMatch(MatchAggregates::isAggregate)) {
            return MatchAggregates.generate(results, arguments, node.planner);
        }
        RexShuttle overArguments = new ReadArguments();
        List<RexNode> projection = new ArrayList<>();
        if (condition != null) {
            projection.add(builder.makeLiteral(true));
        }
        for (RexNode result : results) {
            RexNode value = StandaloneJson.wrap(result.accept(overArguments), builder);
            projection.add(inner ? nullable(value, builder) : value);
        }
        RowType argumentType = rowTypeOf(arguments);
        RowType resultType = rowTypeOf(projection);
        return new JvmCallSpec(
                CalcCodeGenerator$.MODULE$.generateFunction(
                        argumentType,
                        "MillraceJvmCall",
                        resultType,
                        BoxedWrapperRowData.class,
                        JavaScalaConversionUtil.toScala(projection),
                        Option.apply(condition == null ? null : condition.accept(overArguments)),
                        node.config,
                        node.classLoader),
                argumentType,
                resultType,
                standby);
    }

    /** Flink's code would write a NULL that it has typed NOT NULL as -1, FALSE or ''. */
    private static RexNode nullable(RexNode value, RexBuilder builder) {
        LogicalType type = FlinkTypeFactory.toLogicalType(value.getType());
        boolean text = type.is(LogicalTypeFamily.CHARACTER_STRING);
        if (!text && TypeCheckUtils.isReference(type)) {
            return value; // A null reference stays one.
        }
        // Flink generates no code for either cast.
        LogicalType target = text ? VarCharType.STRING_TYPE : type.copy(true);
        return builder.makeCall(
                ((FlinkTypeFactory) builder.getTypeFactory())
                        .createFieldTypeFromLogicalType(target),
                SqlStdOperatorTable.CAST,
                List.of(value));
    }

    static RowType rowTypeOf(List<RexNode> fields) {
        return RowType.of(
                fields.stream()
                        .map(field -> FlinkTypeFactory.toLogicalType(field.getType()))
                        .toArray(LogicalType[]::new));
    }

    /** Replaces what C++ computes by references to the row of arguments. */
    private final class ReadArguments extends RexShuttle {
        @Override
        public RexNode visitInputRef(RexInputRef input) {
            if (!arguments.contains(input)) {
                throw new IllegalStateException("No argument provides the field " + input + ".");
            }
            return reference(input);
        }

        @Override
        public RexNode visitCall(RexCall call) {
            return arguments.contains(call) ? reference(call) : super.visitCall(call);
        }

        @Override
        public RexNode visitFieldAccess(RexFieldAccess access) {
            return arguments.contains(access) ? reference(access) : super.visitFieldAccess(access);
        }

        private RexNode reference(RexNode argument) {
            return new RexInputRef(arguments.indexOf(argument), argument.getType());
        }
    }
}
