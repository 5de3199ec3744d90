package millrace.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.runtime.StateBackends;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.lines.FlinkLine;
import millrace.runtime.operator.JvmCallSpec;
import millrace.runtime.operator.JvmTableFunctionSpec;
import millrace.runtime.operator.NativePlanner;
import millrace.runtime.operator.OperatorSpec;
import millrace.runtime.state.StateTypes;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.asyncprocessing.AsyncKeyOrderedProcessingOperator;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSort;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** One of Flink's operators, and what C++ says of taking its place. */
final class Stage {
    final String name;
    final ExecNode<?> owner;
    final Transformation<?> transformation;
    final NodeDescription node;

    private final int transformationCount;
    private final List<JvmCallPlan> jvmCalls = new ArrayList<>();
    private JsonNode answer;
    private JvmAggregatesSpec aggregates;

    /**
     * @param transformationCount how many Flink made for the node, with this one as the last
     */
    Stage(
            String name,
            ExecNode<?> owner,
            Transformation<?> transformation,
            int transformationCount,
            NodeDescription node) {
        this.name = name;
        this.owner = owner;
        this.transformation = transformation;
        this.transformationCount = transformationCount;
        this.node = node;
    }

    /** Whether it only checks or stamps the rows that enter a sink. */
    boolean isSinkGuard() {
        return node.type().startsWith("sink-");
    }

    /** Why the operator must stay Flink's. Ask this first. */
    Optional<String> refusal(BuiltRows builtRows) {
        if (node.holdsType("BITMAP")) {
            return Optional.of("the type BITMAP is not supported");
        }
        ObjectNode circumstances = node.putCircumstances();
        if (transformationCount != 1) {
            circumstances.put("severalOperators", transformationCount);
        }
        circumstances.put("asyncState", usesAsyncState());
        StateBackends.unsupported(node.config)
                .ifPresent(backend -> circumstances.put("otherBackend", backend));
        ask(node.toJson(BatchBuilder.EVERYTHING));
        Optional<LogicalType> builtRow =
                answer.has("refusal") ? Optional.empty() : builtRows.comparedBy(this);
        if (builtRow.isPresent()) {
            circumstances.put("builtRow", builtRow.get().asSummaryString());
            ask(node.toJson(BatchBuilder.EVERYTHING));
        }
        return Optional.ofNullable(answer.path("refusal").textValue());
    }

    /** Requires: it was not refused, and is still Flink's. */
    void generateAggregates(PlannerBase planner) {
        aggregates = hasJvmAggregates() ? AggregateCode.of(this, planner) : null;
    }

    /** Plans the operator for what its consumers read. */
    OperatorSpec plan(String demand, int batchSize, RexBuilder rexBuilder) {
        String json = node.toJson(demand);
        ask(json);
        List<OperatorSpec.Input> inputs = new ArrayList<>();
        for (int i = 0; i < node.inputs.size(); i++) {
            inputs.add(new OperatorSpec.Input(node.inputs.get(i), inputDemand(i)));
        }
        answer.get("jvmCalls").forEach(call -> jvmCalls.add(new JvmCallPlan(node, call)));
        List<JvmCallSpec> generated =
                jvmCalls.stream()
                        .map(call -> call.generate(rexBuilder))
                        .collect(Collectors.toList());
        StateTypes stateTypes =
                isKeyed()
                        ? StockStates.of(this, (FlinkTypeFactory) rexBuilder.getTypeFactory())
                        : null;
        JvmTableFunctionSpec function =
                callsTableFunction()
                        ? TableFunctionNodes.functionOf(
                                this, answer.get("tableFunctionDemand").textValue())
                        : null;
        Map<String, Number> gauges = new HashMap<>();
        NodeFamily.ALL.forEach(family -> family.addFixedGauges(this, gauges));
        return new OperatorSpec(
                json,
                inputs,
                generated,
                aggregates,
                function,
                answer.get("followsFirstWatermark").booleanValue(),
                isKeyed() && WindowNodes.isWindowed(node.type()),
                state(),
                stateTypes,
                batchSize,
                gauges);
    }

    String inputDemand(int input) {
        return answer.get("inputDemands").get(input).textValue();
    }

    boolean isKeyed() {
        return answer.get("keyed").booleanValue();
    }

    boolean hasJvmAggregates() {
        return !answer.get("jvmAggregates").isEmpty();
    }

    private boolean callsTableFunction() {
        return answer.hasNonNull("tableFunctionDemand");
    }

    boolean forwardsRows() {
        return answer.get("forwardsRows").booleanValue();
    }

    boolean isStateful() {
        return answer.get("stateful").booleanValue();
    }

    boolean isCalc() {
        return answer.hasNonNull("kernelCalls");
    }

    /** The ids of the calls that a Calc computes natively. */
    List<JsonNode> kernelCalls() {
        List<JsonNode> ids = new ArrayList<>();
        answer.get("kernelCalls").forEach(ids::add);
        ids.removeIf(id -> !(node.expression(id) instanceof RexCall));
        return ids;
    }

    String costName(JsonNode kernelCall) {
        return Costs.nameOf((RexCall) node.expression(kernelCall));
    }

    /** At most what it converts for one row, for the functions that stay in the JVM. */
    double costOfJvmCalls(Costs costs) {
        double cost = jvmCalls.stream().mapToDouble(call -> call.cost(costs)).sum();
        if (callsTableFunction()) {
            RowType input = node.inputs.get(0);
            List<RowType.RowField> all = node.output.getFields();
            RowType added =
                    new RowType(
                            all.subList(Math.min(input.getFieldCount(), all.size()), all.size()));
            cost += costs.of(Costs.Step.OUT, input, inputDemand(0));
            cost += costs.of(Costs.Step.IN, added, BatchBuilder.EVERYTHING);
        }
        return cost;
    }

    List<String> jvmExpressions() {
        return jvmCalls.stream()
                .flatMap(call -> call.describe().stream())
                .collect(Collectors.toList());
    }

    void describeJvmCalls(Verdict verdict) {
        if (callsTableFunction()) {
            verdict.addJvmWork(name + ": " + node.member("function").textValue());
        }
        jvmExpressions().forEach(expression -> verdict.addJvmWork(name + ": " + expression));
        for (JsonNode call : answer.get("jvmAggregates")) {
            verdict.addJvmWork(name + ": " + call.textValue());
        }
    }

    /** Flink has such a form of only some operators, and ignores its option for the others. */
    private boolean usesAsyncState() {
        if (FlinkLine.V1_20.isRunning() || transformation == null) {
            return false;
        }
        StreamOperatorFactory<?> factory = new Transformations().factoryOf(transformation);
        return factory instanceof SimpleOperatorFactory
                && ((SimpleOperatorFactory<?>) factory).getOperator()
                        instanceof AsyncKeyOrderedProcessingOperator;
    }

    private OperatorSpec.State state() {
        if (owner instanceof StreamExecSort) {
            return OperatorSpec.State.BUFFERED_ROWS;
        }
        if (!isKeyed()) {
            return OperatorSpec.State.NONE;
        }
        return answer.get("keepsWatermark").booleanValue()
                ? OperatorSpec.State.KEYED_AND_WATERMARK
                : OperatorSpec.State.KEYED;
    }

    private void ask(String json) {
        answer = NodeWriter.parse(NativePlanner.plan(json));
    }
}
