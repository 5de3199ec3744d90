package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import millrace.runtime.MillraceOptions;
import millrace.runtime.NativeLibrary;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides for a whole query what runs natively, and then changes Flink's transformations in place.
 * All that can fail happens before the first change, so a query that falls back is Flink's own.
 */
final class Swap {
    private static final Logger LOG = LoggerFactory.getLogger(Swap.class);

    private final ExecNodeGraph graph;
    private final JobLog log;
    private Verdict verdict = new Verdict();
    private Optional<Wiring> wiring = Optional.empty();

    /** Decides, and changes nothing. */
    Swap(
            PlannerBase planner,
            ExecNodeGraph graph,
            List<Transformation<?>> roots,
            MillraceOptions options) {
        this.graph = graph;
        log = new JobLog(planner.getTableConfig(), graph);
        try {
            QueryGraph query = new QueryGraph(planner, graph, options);
            wiring = decide(query, roots, options, verdict);
            log.compareNames(query, options);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            LOG.warn("Millrace could not plan a query, which stays on Flink.", e);
            verdict = new Verdict();
            verdict.refuse("the query could not be planned: " + e);
        }
        if (options.reportOnly()) {
            verdict.onlyReport();
            wiring = Optional.empty();
        }
    }

    Verdict verdict() {
        return verdict;
    }

    void log() {
        log.write(verdict);
    }

    /** Returns the graph if this changed its transformations. */
    Optional<ExecNodeGraph> install() {
        wiring.ifPresent(Wiring::install);
        return wiring.map(installed -> graph);
    }

    private static Optional<Wiring> decide(
            QueryGraph query,
            List<Transformation<?>> roots,
            MillraceOptions options,
            Verdict verdict) {
        if (query.stages.stream().allMatch(Stage::isSinkGuard)
                && query.foreignOperators.isEmpty()) {
            verdict.markPassThrough();
        }
        if (NativeLibrary.failure().isPresent()) {
            verdict.refuse(NativeLibrary.failure().get());
            return Optional.empty();
        }
        List<Stage> accepted = new ArrayList<>();
        BuiltRows builtRows = new BuiltRows();
        for (Stage stage : query.stages) {
            Optional<String> refusal = stage.refusal(builtRows);
            if (options.disabledOperators().contains(stage.name)) {
                verdict.decline(
                        stage.name + ": it is named in " + MillraceOptions.DISABLED_OPERATORS);
            } else if (refusal.isPresent()) {
                verdict.refuse(stage.name + ": " + refusal.get());
            } else {
                accepted.add(stage);
            }
            builtRows.addThoseOf(stage);
        }
        if (verdict.isUnsupported()
                && (options.fallback() != MillraceOptions.Fallback.OPERATOR
                        || accepted.isEmpty())) {
            return Optional.empty();
        }
        Wiring wiring = new Wiring(query, accepted, roots, options);
        accepted.forEach(stage -> stage.generateAggregates(query.planner));
        wiring.prepare();
        boolean maySkip = options.skipUnprofitable() && !accepted.isEmpty();
        Optional<Balance> loss =
                maySkip ? wiring.balance().filter(Balance::isLoss) : Optional.empty();
        if (loss.isPresent()) {
            verdict.decline(
                    "the query is stateless, and converting its rows would cost more than native"
                            + " code saves ("
                            + loss.get()
                            + "); set "
                            + MillraceOptions.SKIP_UNPROFITABLE
                            + " to false to run it natively");
            return Optional.empty();
        }
        wiring.describe(verdict);
        accepted.forEach(stage -> stage.describeJvmCalls(verdict));
        query.foreignOperators.forEach(name -> verdict.addJvmWork(name + ": Flink's own operator"));
        return Optional.of(wiring);
    }
}
