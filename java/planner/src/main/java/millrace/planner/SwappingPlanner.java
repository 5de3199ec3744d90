package millrace.planner;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import millrace.runtime.MillraceOptions;
import millrace.runtime.PrivateField;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ExplainFormat;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.planner.delegation.StreamPlanner;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;

/**
 * Flink's streaming planner, with a last step that swaps operators. Every way to run or explain a
 * query passes through {@link #translateToPlan}.
 */
public final class SwappingPlanner extends StreamPlanner {
    /** A compiled plan keeps its graph, and the graph's nodes keep their transformations. */
    private final Set<ExecNodeGraph> swapped = Collections.newSetFromMap(new WeakHashMap<>());

    /** Of the latest translation; null if Millrace was disabled. */
    private Swap swap;

    public SwappingPlanner(PlannerFactory.Context context) {
        super(
                context.getExecutor(),
                context.getTableConfig(),
                context.getModuleManager(),
                context.getFunctionCatalog(),
                context.getCatalogManager(),
                context.getClassLoader());
    }

    @Override
    public List<Transformation<?>> translateToPlan(ExecNodeGraph graph) {
        if (swapped.remove(graph)) {
            forgetTransformations(graph.getRootNodes()); // The options may have changed since.
        }
        if (!MillraceOptions.isEnabled(getTableConfig())) {
            return super.translateToPlan(graph);
        }
        MillraceOptions options = new MillraceOptions(getTableConfig());
        List<Transformation<?>> roots = super.translateToPlan(graph);
        beforeTranslation(); // Flink's code generator reads what this puts in the options.
        try {
            swap = new Swap(this, graph, roots, options);
        } finally {
            afterTranslation();
        }
        return roots;
    }

    @Override
    public List<Transformation<?>> translate(List<ModifyOperation> operations) {
        return forRunning(() -> super.translate(operations));
    }

    @Override
    public List<Transformation<?>> translatePlan(InternalPlan plan) {
        return forRunning(() -> super.translatePlan(plan));
    }

    @Override
    public String explain(
            List<Operation> operations, ExplainFormat format, ExplainDetail[] details) {
        return withSection(() -> super.explain(operations, format, details));
    }

    @Override
    public String explainPlan(InternalPlan plan, ExplainDetail[] details) {
        return withSection(() -> super.explainPlan(plan, details));
    }

    private List<Transformation<?>> forRunning(Supplier<List<Transformation<?>>> translation) {
        swap = null;
        List<Transformation<?>> roots = translation.get();
        if (swap != null) {
            announce(swap.verdict());
            swap.install().ifPresent(swapped::add);
            swap = null;
        }
        return roots;
    }

    private void announce(Verdict verdict) {
        MillraceOptions options = new MillraceOptions(getTableConfig());
        if (options.fallback() == MillraceOptions.Fallback.FAIL && verdict.isUnsupported()) {
            throw new TableException(
                    String.format(
                            "The query cannot run natively, and '%s' is 'fail': %s",
                            MillraceOptions.FALLBACK, String.join("; ", verdict.reasons())));
        }
        swap.log();
        options.reportFile().ifPresent(verdict::appendTo);
    }

    /** Nothing is swapped for EXPLAIN, so Flink's sections are exactly its own. */
    private String withSection(Supplier<String> explanation) {
        swap = null;
        String text = explanation.get();
        return swap == null ? text : text + swap.verdict().explainSection();
    }

    private static void forgetTransformations(List<ExecNode<?>> nodes) {
        for (ExecNode<?> node : nodes) {
            if (((ExecNodeBase<?>) node).getTransformation() != null) {
                new PrivateField(ExecNodeBase.class, "transformation").set(node, null);
                node.getInputEdges()
                        .forEach(edge -> forgetTransformations(List.of(edge.getSource())));
            }
        }
    }
}
