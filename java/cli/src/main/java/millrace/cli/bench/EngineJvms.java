package millrace.cli.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import millrace.cli.Failures;

/** Each engine's JVM, which it keeps from one measurement to the next as a session cluster does. */
final class EngineJvms implements AutoCloseable {
    interface Measurement {
        Outcome on(EngineJvm jvm) throws Exception;
    }

    private final TrialLauncher launcher;
    private final List<Engine> engines;
    private final Map<String, String> options;
    private final boolean fresh;
    private final Map<Engine, EngineJvm> running = new EnumMap<>(Engine.class);

    /**
     * @param options Flink's and Millrace's
     * @param fresh whether each measurement gets a new JVM
     */
    EngineJvms(
            TrialLauncher launcher,
            List<Engine> engines,
            Map<String, String> options,
            boolean fresh)
            throws Exception {
        this.launcher = launcher;
        this.engines = engines;
        this.options = options;
        this.fresh = fresh;
        for (Engine engine : engines) {
            of(engine);
        }
    }

    /** Those that are measured. */
    List<Engine> engines() {
        return engines;
    }

    EngineJvm of(Engine engine) throws Exception {
        if (!running.containsKey(engine)) {
            running.put(engine, new EngineJvm(launcher, engine, options));
        }
        return running.get(engine);
    }

    Map<Engine, Outcome> onEach(Measurement measurement) throws Exception {
        return Engine.compare(engines, engine -> on(engine, measurement));
    }

    Outcome on(Engine engine, Measurement measurement) throws Exception {
        Outcome outcome = attempt(measurement, of(engine));
        if (fresh || outcome instanceof Outcome.Failed) {
            running.remove(engine).close();
        }
        return outcome;
    }

    @Override
    public void close() throws Exception {
        for (EngineJvm jvm : running.values()) {
            jvm.close();
        }
    }

    private static Outcome attempt(Measurement measurement, EngineJvm jvm) {
        try {
            return measurement.on(jvm);
        } catch (EngineJvm.NotMeasured e) {
            return e.outcome;
        } catch (Exception e) {
            return new Outcome.Failed(Failures.describe(e));
        }
    }
}
