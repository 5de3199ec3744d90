package millrace.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.spec.MatchSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecMatch;
import org.apache.flink.table.types.logical.RowType;

/** MATCH_RECOGNIZE. Only {@link CepFacts} names classes of flink-cep, which a cluster may lack. */
final class MatchNodes implements NodeFamily {
    @Override
    public Optional<Object> rewrite(ExecNode<?> node, FlinkTypeFactory types) {
        if (!(node instanceof StreamExecMatch)) {
            return Optional.empty();
        }
        MatchSpec match = specOf(node);
        RowType input = NodeFamily.inputOf(node);
        RowType output = (RowType) node.getOutputType();
        List<String> variables = new ArrayList<>();
        collectVariables(match.getPattern(), variables);
        MatchFormula.Scope scope = new MatchFormula.Scope(input, variables, types);

        List<Object> definitions = new ArrayList<>();
        for (String variable : variables) {
            RexNode condition = match.getPatternDefinitions().get(variable);
            definitions.add(
                    condition == null ? null : MatchFormula.define(variable, condition, scope));
        }
        int[] partition = match.getPartition().getFieldIndices();
        List<RexNode> measures = new ArrayList<>();
        output.getFieldNames().stream()
                .skip(partition.length)
                .forEach(name -> measures.add(match.getMeasures().get(name)));

        Map<String, Object> json = new HashMap<>();
        json.put(
                "type",
                PrivateField.read(node, "context", ExecNodeContext.class).getTypeAsString());
        json.put("outputType", output);
        json.put("partition", partition);
        json.put("orderBy", match.getOrderKeys());
        json.put("isProctime", ((StreamExecMatch) node).isProcTime(input));
        json.put("pattern", CepFacts.patternOf(QueryGraph.transformationOf(node), variables));
        json.put("definitions", definitions);
        json.put("measures", MatchFormula.measure(partition, measures, scope));
        json.put("derivedFields", scope.derivedFields);
        return Optional.of(json);
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (stage.owner instanceof StreamExecMatch) {
            CepFacts.addStates(stage.transformation, states);
        }
    }

    /** By event time, Flink puts an operator before the match that stamps the records. */
    static boolean hasRowtimeInserter(ExecNode<?> node) {
        return node instanceof StreamExecMatch
                && !((StreamExecMatch) node).isProcTime(NodeFamily.inputOf(node));
    }

    static Stage rowtimeInserter(ExecNode<?> node, NodeWriter writer) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("type", "match-rowtime-inserter");
        json.put("rowtimeIndex", specOf(node).getOrderKeys().getFieldSpec(0).getFieldIndex());
        return new Stage(
                "Match",
                node,
                QueryGraph.transformationOf(node).getInputs().get(0),
                1,
                writer.describe(node, json, NodeFamily.inputOf(node)));
    }

    private static MatchSpec specOf(ExecNode<?> node) {
        return PrivateField.read(node, "matchSpec", MatchSpec.class);
    }

    /** Flink has refused all but sequences of variables, each with or without a quantifier. */
    private static void collectVariables(RexNode pattern, List<String> into) {
        if (pattern instanceof RexLiteral) {
            into.add(((RexLiteral) pattern).getValueAs(String.class));
            return;
        }
        List<RexNode> parts = ((RexCall) pattern).getOperands();
        (pattern.isA(SqlKind.PATTERN_QUANTIFIER) ? parts.subList(0, 1) : parts)
                .forEach(part -> collectVariables(part, into));
    }
}
