package millrace.planner;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformationWrapper;

/**
 * The sources that swallow the failures of the rows that they emit, and what Flink will chain to
 * them. There a failing row is dropped, and the job goes on.
 */
final class LenientChains {
    private final Set<Transformation<?>> sources =
            Collections.newSetFromMap(new IdentityHashMap<>());
    private final StreamExecutionEnvironment environment;

    @SuppressWarnings("deprecation") // Nothing else has the environment that chains the operators.
    LenientChains(QueryGraph query) {
        environment = query.planner.getExecEnv();
        query.sources.stream()
                .filter(table -> Connectors.any(connector -> connector.swallowsFailures(table)))
                .forEach(table -> sources.add(table.transformation()));
    }

    /** Requires: the transformations are still Flink's. */
    boolean contains(Transformation<?> operator) {
        if (sources.contains(operator)) {
            return true;
        }
        if (!environment.isChainingEnabled()
                || !(operator instanceof PhysicalTransformation)
                || operator.getInputs().size() != 1) {
            return false;
        }
        Transformation<?> input = operator.getInputs().get(0);
        if (input instanceof SourceTransformationWrapper) {
            input = input.getInputs().get(0);
        }
        return parallelismOf(input) == parallelismOf(operator) && contains(input);
    }

    private int parallelismOf(Transformation<?> operator) {
        return operator.getParallelism() == ExecutionConfig.PARALLELISM_DEFAULT
                ? environment.getParallelism()
                : operator.getParallelism();
    }
}
