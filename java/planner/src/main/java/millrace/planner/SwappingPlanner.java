package millrace.planner;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import millrace.runtime.MillraceOptions;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ExplainFormat;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.planner.delegation.StreamPlanner;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's streaming planner, with a last step that swaps operators. Every way to run or explain a
 * query passes through {@link #translateToPlan}.
 */
public final class SwappingPlanner extends StreamPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(SwappingPlanner.class);

    /** A compiled plan keeps its graph, and the graph its transformations: they change once. */
    private final Map<ExecNodeGraph, Verdict> swapped = new WeakHashMap<>();

    /** Of the latest translation; null if Millrace was disabled. */
    private Verdict verdict;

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
        if (!MillraceOptions.isEnabled(getTableConfig())) {
            return super.translateToPlan(graph);
        }
        MillraceOptions options = new MillraceOptions(getTableConfig());
        List<Transformation<?>> roots = super.translateToPlan(graph);
        verdict = swapped.get(graph);
        if (verdict == null) {
            beforeTranslation(); // Flink's code generator reads what this puts in the options.
            try {
                verdict = Swap.run(this, graph, roots, options);
            } finally {
                afterTranslation();
            }
            if (verdict.changedPlan()) {
                swapped.put(graph, verdict);
            }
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
        verdict = null;
        List<Transformation<?>> roots = translation.get();
        if (verdict != null) {
            MillraceOptions options = new MillraceOptions(getTableConfig());
            if (options.fallback() == MillraceOptions.Fallback.FAIL && verdict.isUnsupported()) {
                throw new TableException(
                        String.format(
                                "The query cannot run natively, and '%s' is 'fail': %s",
                                MillraceOptions.FALLBACK, String.join("; ", verdict.reasons())));
            }
            getTableConfig().getConfiguration().keySet().stream()
                    .filter(key -> key.startsWith("millrace."))
                    .filter(key -> !MillraceOptions.KEYS.contains(key))
                    .forEach(key -> LOG.warn("Millrace has no option '{}'.", key));
            LOG.info("Millrace: {}", verdict.summary());
            options.reportFile().ifPresent(verdict::appendTo);
        }
        return roots;
    }

    private String withSection(Supplier<String> explanation) {
        verdict = null;
        String text = explanation.get();
        return verdict == null ? text : text + verdict.explainSection();
    }
}
