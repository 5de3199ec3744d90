package millrace.hook;

import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import millrace.runtime.MillraceOptions;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.slf4j.LoggerFactory;

/**
 * Gives a streaming table environment our planner, and any other Flink's. It is in no real service
 * file, since Flink rejects a second default planner factory; {@link OneShotLoader} presents it.
 */
public final class HookPlannerFactory implements PlannerFactory {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    @Override
    public Planner create(Context context) {
        OneShotLoader.disarm();
        if (context.getTableConfig().get(ExecutionOptions.RUNTIME_MODE)
                == RuntimeExecutionMode.STREAMING) {
            Optional<String> unfit = Fitness.wrongFlink().or(Fitness::secondCopy);
            if (unfit.isPresent()) {
                standDown(context, unfit.get(), null);
            } else {
                try {
                    return createSwappingPlanner(context);
                } catch (InvocationTargetException e) {
                    standDown(context, "its planner did not start", e.getCause());
                } catch (ReflectiveOperationException | LinkageError e) {
                    standDown(context, "its planner does not fit this build of Flink", e);
                }
            }
        }
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return FactoryUtil.discoverFactory(loader, PlannerFactory.class, DEFAULT_IDENTIFIER)
                .create(context);
    }

    private static Planner createSwappingPlanner(Context context)
            throws ReflectiveOperationException {
        // The executor comes from the planner's jar, wherever that was loaded.
        return (Planner)
                PlannerLoader.below(context.getExecutor().getClass().getClassLoader())
                        .loadClass("millrace.planner.SwappingPlanner")
                        .getConstructor(Context.class)
                        .newInstance(context);
    }

    private static void standDown(Context context, String reason, Throwable cause) {
        if (!MillraceOptions.isEnabled(context.getTableConfig())) {
            return;
        }
        String message = "Millrace is not active: " + reason;
        if (new MillraceOptions(context.getTableConfig()).fallback()
                == MillraceOptions.Fallback.FAIL) {
            throw new TableException(message, cause);
        }
        if (!WARNED.getAndSet(true)) {
            LoggerFactory.getLogger(HookPlannerFactory.class).warn(message, cause);
        }
    }

    @Override
    public String factoryIdentifier() {
        return DEFAULT_IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}
