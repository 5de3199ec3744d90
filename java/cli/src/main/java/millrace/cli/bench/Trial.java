package millrace.cli.bench;

import java.io.Serializable;
import java.nio.file.Path;

/**
 * One query on one input, in a JVM of its own whose class path decides the engine. A short job
 * warms the JVM up, the same job is timed on all events, and a last one digests the result.
 */
public interface Trial extends Serializable {
    String TRIAL_FILE = "trial";
    String OUTCOME_FILE = "outcome";

    Outcome run(boolean mustBeNative, Path folder);

    /** Takes an engine and a folder with a trial file, and leaves an outcome file in it. */
    static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[1]);
        Trial trial = Handover.take(folder.resolve(TRIAL_FILE));
        Outcome outcome = trial.run(Engine.named(arguments[0]) == Engine.MILLRACE, folder);
        Handover.put(folder.resolve(OUTCOME_FILE), outcome);
        System.exit(0);
    }
}
