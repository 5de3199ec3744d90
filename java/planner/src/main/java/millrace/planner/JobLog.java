package millrace.planner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import millrace.runtime.MillraceOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecSink;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the log says of a job that is planned for running: its verdict, and options that miss. */
final class JobLog {
    private static final Logger LOG = LoggerFactory.getLogger(SwappingPlanner.class);

    private final TableConfig config;
    private final String job;
    private final List<String> warnings = new ArrayList<>();

    JobLog(TableConfig config, ExecNodeGraph graph) {
        this.config = config;
        job = config.getOptional(PipelineOptions.NAME).orElseGet(() -> sinksOf(graph));
    }

    /** A mistyped name turns nothing off, and would clear what the user suspects. */
    void compareNames(QueryGraph query, MillraceOptions options) {
        List<String> operators = new ArrayList<>(List.of(TableClaims.SOURCE, TableClaims.SINK));
        query.stages.forEach(stage -> operators.add(stage.name));
        compare(MillraceOptions.DISABLED_OPERATORS, options.disabledOperators(), operators);
        compare(
                MillraceOptions.DISABLED_FUNCTIONS,
                options.disabledFunctions(),
                query.calledFunctions());
    }

    void write(Verdict verdict) {
        config.getConfiguration().keySet().stream()
                .filter(key -> key.startsWith("millrace.") && !MillraceOptions.KEYS.contains(key))
                .forEach(key -> LOG.warn("Millrace has no option '{}'.", key));
        warnings.forEach(warning -> LOG.warn("{}", Verdict.oneLine(warning)));
        LOG.info("Millrace: {}\t(job: {})", verdict.summary(), Verdict.oneLine(job));
    }

    private void compare(String option, Set<String> named, Collection<String> present) {
        Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        known.addAll(present);
        for (String name : named) {
            if (!known.contains(name)) {
                warnings.add(
                        String.format(
                                "%s names %s, which the job %s lacks. It has: %s",
                                option, name, job, String.join(", ", known)));
            }
        }
    }

    private static String sinksOf(ExecNodeGraph graph) {
        return graph.getRootNodes().stream().map(JobLog::nameOf).collect(Collectors.joining(","));
    }

    private static String nameOf(ExecNode<?> root) {
        return root instanceof CommonExecSink
                ? ((CommonExecSink) root)
                        .getTableSinkSpec()
                        .getContextResolvedTable()
                        .getIdentifier()
                        .asSummaryString()
                : root.getDescription();
    }
}
