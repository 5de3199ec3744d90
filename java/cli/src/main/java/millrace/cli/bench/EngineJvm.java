package millrace.cli.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import millrace.cli.ChildJvm;
import org.apache.flink.util.FileUtils;

/**
 * A child JVM that runs one engine's jobs, one after another, in a {@link JobRunner}. Its CPU time
 * is that of Flink alone.
 */
final class EngineJvm implements AutoCloseable {
    static final String OPTIONS_FILE = "options";
    static final String JOB_FILE = "job";
    static final String STOP_FILE = "stop";

    /** A job fell back or failed. */
    static final class NotMeasured extends Exception {
        final Outcome outcome;

        NotMeasured(Outcome outcome) {
            super(outcome.toString());
            this.outcome = outcome;
        }
    }

    private final TrialLauncher launcher;
    private final Path folder;
    private final Process process;
    private boolean cold = true;

    /** Returns before the JVM is ready, so that several can start at once. */
    EngineJvm(TrialLauncher launcher, Engine engine, Map<String, String> options) throws Exception {
        this.launcher = launcher;
        folder = launcher.newFolder(engine.toString());
        Handover.put(folder.resolve(OPTIONS_FILE), options);
        process = launcher.start(JobRunner.class, engine, folder);
    }

    /** Whether no job has run in it yet. */
    boolean isCold() {
        return cold;
    }

    Outcome.Measured run(EngineJob job) throws Exception {
        submit(job);
        return await();
    }

    void submit(EngineJob job) throws IOException {
        Files.deleteIfExists(folder.resolve(STOP_FILE));
        Handover.put(folder.resolve(JOB_FILE), job);
        try {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
        } catch (IOException ended) {
            process.onExit().join(); // Its status becomes the outcome.
        }
    }

    /** Throws if the submitted job, which has no end, has ended. */
    void checkRunning() throws Exception {
        if (hasOutcome()) {
            await();
            throw new NotMeasured(new Outcome.Failed("The job ended too soon."));
        }
    }

    /** Cancels the submitted job. */
    void stop() throws Exception {
        Files.createFile(folder.resolve(STOP_FILE));
        await();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        Files.write(folder.resolve(STOP_FILE), new byte[0]);
        ChildJvm.endInput(process);
        FileUtils.deleteDirectoryQuietly(folder.toFile());
    }

    private Outcome.Measured await() throws Exception {
        while (!hasOutcome()) {
            process.waitFor(10, TimeUnit.MILLISECONDS);
        }
        Outcome outcome = launcher.outcome(folder, process);
        if (outcome instanceof Outcome.Measured measured) {
            cold = false;
            return measured;
        }
        throw new NotMeasured(outcome);
    }

    private boolean hasOutcome() {
        return Files.exists(folder.resolve(Trial.OUTCOME_FILE)) || !process.isAlive();
    }
}
