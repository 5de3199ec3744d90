package millrace.planner;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.types.logical.RowType;

/** One operator as C++ is told of it, and the Java objects that this JSON stands for. */
final class NodeDescription {
    final List<RowType> inputs;
    final RowType output;
    final Configuration config;
    final PlannerBase planner;
    final ClassLoader classLoader;

    private final ObjectNode envelope;
    private final List<RexNode> expressions;

    NodeDescription(
            ObjectNode envelope,
            List<RowType> inputs,
            RowType output,
            List<RexNode> expressions,
            Configuration config,
            PlannerBase planner) {
        this.envelope = envelope;
        this.inputs = inputs;
        this.output = output;
        this.expressions = expressions;
        this.config = config;
        this.planner = planner;
        classLoader = planner.getFlinkContext().getClassLoader();
    }

    String type() {
        return envelope.get("node").path("type").asText();
    }

    /** An empty object for the facts that plan/common_gaps.cc reads. */
    ObjectNode putCircumstances() {
        return ((ObjectNode) envelope.get("node")).putObject("circumstances");
    }

    /** For plan/row_failures.h. */
    void dropFailingRows() {
        ((ObjectNode) envelope.get("node")).put("dropsFailingRows", true);
    }

    /** Anywhere in its rows or expressions, by the name of the type's root. */
    boolean holdsType(String root) {
        return envelope.findParents("nullable").stream()
                .anyMatch(type -> type.path("type").asText().equals(root));
    }

    JsonNode member(String name) {
        return envelope.get("node").path(name);
    }

    String toJson(String demand) {
        return envelope.set("demand", NodeWriter.parse(demand)).toString();
    }

    List<RexNode> expressions() {
        return expressions;
    }

    RexNode expression(JsonNode id) {
        return expressions.get(id.intValue());
    }
}
