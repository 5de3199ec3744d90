package millrace.upstream;

import static org.junit.jupiter.api.extension.ConditionEvaluationResult.disabled;
import static org.junit.jupiter.api.extension.ConditionEvaluationResult.enabled;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the excused tests, and those outside a fixed sample. The launcher counts by the reason. */
public final class Selection implements ExecutionCondition {
    private static final int ONE_IN = Integer.getInteger("upstream.sample", 1);

    private final Properties excuses = new Properties();

    public Selection() throws IOException {
        try (InputStream list = Selection.class.getResourceAsStream("/excused.properties")) {
            excuses.load(list);
        }
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        String id = context.getUniqueId();
        if (!id.matches("(?s).*/\\[(method|test-template-invocation):[^/]*")) {
            return enabled("it holds tests");
        }
        if (UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)).hashCode() % ONE_IN != 0) {
            return disabled("outside the sample");
        }
        String type = context.getRequiredTestClass().getSimpleName();
        String excuse = excuses.getProperty(type + "." + context.getRequiredTestMethod().getName());
        return excuse == null ? enabled("it is chosen") : disabled("excused: " + excuse);
    }
}
