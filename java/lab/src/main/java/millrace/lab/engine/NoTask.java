package millrace.lab.engine;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.util.SimpleUserCodeClassLoader;

/** As much of a task as the functions of a Calc ask for. */
final class NoTask {
    static final ClassLoader LOADER = new RememberingLoader();

    static final StreamingRuntimeContext CONTEXT =
            new StreamingRuntimeContext(
                    environment(),
                    new HashMap<>(),
                    UnregisteredMetricsGroup.createOperatorMetricGroup(),
                    new OperatorID(),
                    null,
                    null,
                    null);

    private NoTask() {}

    private static Environment environment() {
        Map<String, Object> answers =
                Map.of(
                        "getJobInfo", new JobInfoImpl(new JobID(), "lab"),
                        "getTaskInfo", new TaskInfoImpl("lab", 1, 0, 1, 0),
                        "getUserCodeClassLoader", SimpleUserCodeClassLoader.create(LOADER),
                        "getExecutionConfig", new ExecutionConfig(),
                        "getDistributedCacheEntries", Map.of(),
                        "getTaskConfiguration", new Configuration(),
                        "getJobConfiguration", new Configuration());
        return (Environment)
                Proxy.newProxyInstance(
                        Environment.class.getClassLoader(),
                        new Class<?>[] {Environment.class},
                        (proxy, method, arguments) -> answers.get(method.getName()));
    }
}
