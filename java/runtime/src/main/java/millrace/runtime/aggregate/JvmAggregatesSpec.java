package millrace.runtime.aggregate;

import java.io.Serializable;
import org.apache.flink.api.common.functions.RuntimeContext;

/** The generated code for an operator's aggregates, as the planner hands it to the tasks. */
public interface JvmAggregatesSpec extends Serializable {
    /** Added to a map view's name, it names the state that holds the value of the NULL key. */
    String NULL_KEY_SUFFIX = "_null_state";

    JvmAggregates create(RuntimeContext context);
}
