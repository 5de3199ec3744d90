package millrace.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.runtime.PrivateField;
import millrace.runtime.operator.JvmTableFunctionSpec;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CodeGenUtils;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.ExprCodeGenerator;
import org.apache.flink.table.planner.codegen.FunctionCodeGenerator;
import org.apache.flink.table.planner.codegen.GeneratedExpression;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import scala.Option;

/** A Correlate's call of its table function: what C++ is told of it, and Flink's code for it. */
final class Correlation {
    /** Their code needs an operator around it, so C++ passes their values after the input. */
    private static final Set<String> CLOCKS = Set.of("PROCTIME_MATERIALIZE", "CURRENT_WATERMARK");

    private final RowType input;
    private final RowType rows;
    private final RexCall call;
    private final RexNode condition;
    private final List<RexNode> clockCalls = new ArrayList<>();
    private final RexNode callWithoutClocks;

    Correlation(ExecNode<?> node) {
        input = NodeFamily.inputOf(node);
        call = PrivateField.read(node, "invocation", RexCall.class);
        condition = PrivateField.read(node, "condition", RexNode.class);
        rows = FlinkTypeFactory.toLogicalRowType(call.getType());
        callWithoutClocks =
                call.accept(
                        new RexShuttle() {
                            @Override
                            public RexNode visitCall(RexCall part) {
                                String name = part.getOperator().getName();
                                if (!CLOCKS.contains(name.toUpperCase(Locale.ROOT))) {
                                    return super.visitCall(part);
                                }
                                clockCalls.add(part);
                                int field = input.getFieldCount() + clockCalls.size() - 1;
                                return new RexInputRef(field, part.getType());
                            }
                        });
    }

    Map<String, Object> members() {
        FieldMapping onInput = FieldMapping.of(input);
        RexCall mapped = (RexCall) call.accept(onInput);
        Map<String, Object> json = new HashMap<>();
        json.put("functionType", rows);
        json.put(
                "function",
                FlinkRexUtil.getExpressionString(
                        mapped, JavaScalaConversionUtil.toScala(input.getFieldNames())));
        json.put("readFields", RelOptUtil.InputFinder.bits(mapped).toArray());
        json.put("clockCalls", onInput.apply(clockCalls));
        json.put(
                "condition", new FieldMapping(input, rows, input.getFieldCount()).apply(condition));
        Object definition = ShortcutUtils.unwrapFunctionDefinition(call);
        if (definition instanceof BuiltInFunctionDefinition) {
            json.put("internalName", ((BuiltInFunctionDefinition) definition).getQualifiedName());
            json.put("operands", mapped.getOperands());
            json.put(
                    "operandTypes",
                    call.getOperands().stream().map(RexNode::getType).collect(Collectors.toList()));
        }
        return json;
    }

    @SuppressWarnings("unchecked")
    JvmTableFunctionSpec function(NodeDescription node, String demand) {
        List<LogicalType> fields = new ArrayList<>(input.getChildren());
        clockCalls.forEach(clock -> fields.add(FlinkTypeFactory.toLogicalType(clock.getType())));
        RowType arguments = RowType.of(fields.toArray(new LogicalType[0]));
        CodeGeneratorContext context = new CodeGeneratorContext(node.config, node.classLoader);
        String row = CodeGenUtils.DEFAULT_INPUT1_TERM();
        GeneratedExpression code =
                new ExprCodeGenerator(context, false)
                        .bindInput(arguments, row, Option.empty())
                        .generateExpression(callWithoutClocks);
        String collector = CodeGenUtils.DEFAULT_COLLECTOR_TERM();
        String connect = code.resultTerm() + ".setCollector(" + collector + ");\n";
        context.addReusableMember(
                String.format(
                        "public void %s(%s %s) throws Exception {\n%s%s\n}",
                        JvmTableFunctionSpec.FINISH,
                        Collector.class.getName(),
                        collector,
                        connect,
                        context.reuseFinishCode()));
        return new JvmTableFunctionSpec(
                FunctionCodeGenerator.generateFunction(
                        context,
                        "MillraceTableFunction",
                        (Class<FlatMapFunction<RowData, RowData>>) (Class<?>) FlatMapFunction.class,
                        connect + code.code(),
                        rows,
                        arguments,
                        row,
                        Option.empty(),
                        Option.empty(),
                        collector,
                        CodeGenUtils.DEFAULT_CONTEXT_TERM()),
                arguments,
                rows,
                demand);
    }
}
