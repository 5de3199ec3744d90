package millrace.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;

/** The kinds of snapshot that outlive a job. */
public enum Snapshot {
    RETAINED_CHECKPOINT,
    CANONICAL_SAVEPOINT,
    NATIVE_SAVEPOINT;

    public static final String RESTORE_PATH = "execution.state-recovery.path";

    public static final Map<String, String> EVERY_STATE_IN_A_FILE =
            Map.of("execution.checkpointing.data-inline-threshold", "0");

    /** The options for checkpoints on request that outlive their job. */
    public static Map<String, String> retainedIn(Path directory) {
        Map<String, String> options = new HashMap<>(Session.CHECKPOINTS_ON_REQUEST);
        options.put("execution.checkpointing.dir", directory.toUri().toString());
        // Without it, Flink 1.20 ignores the job's other options for storage.
        options.put("execution.checkpointing.storage", "filesystem");
        options.put(
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION");
        return options;
    }

    /** Runs a query on this share of its input, takes the snapshot, and returns its path. */
    public String takeAt(
            double share, Session session, String query, Recording sink, Path directory)
            throws Exception {
        session.set(retainedIn(directory));
        Playback playback = session.holdAt(share);
        try (Job job = session.start(query, sink)) {
            job.awaitHeld(playback);
            return switch (this) {
                case RETAINED_CHECKPOINT -> job.checkpoint();
                case CANONICAL_SAVEPOINT -> job.savepoint(directory, SavepointFormatType.CANONICAL);
                case NATIVE_SAVEPOINT -> job.savepoint(directory, SavepointFormatType.NATIVE);
            };
        }
    }

    /** What each subtask of each operator put into a snapshot. */
    public static Stream<OperatorSubtaskState> subtasksOf(String path) throws IOException {
        return operatorsOf(path).stream().flatMap(operator -> operator.getStates().stream());
    }

    public static Collection<OperatorState> operatorsOf(String path) throws IOException {
        Path metadata = Path.of(URI.create(path).getPath(), "_metadata");
        try (var in = new DataInputStream(Files.newInputStream(metadata))) {
            return Checkpoints.loadCheckpointMetadata(in, Snapshot.class.getClassLoader(), path)
                    .getOperatorStates();
        }
    }

    /** Restores a snapshot of any kind, and runs the query to the end of its input. */
    public static Recording resume(String path, Session session, String query) throws Exception {
        Playback playback = session.set(RESTORE_PATH, path).holdAt(Double.POSITIVE_INFINITY);
        Recording sink = session.run(query);
        assertThat(playback.restored())
                .isNotEmpty()
                .allMatch(position -> position.emitted() > 0 || position.size() == 0);
        return sink;
    }

    public static Path largestStateFile(String snapshot) {
        return Arrays.stream(new File(URI.create(snapshot)).listFiles())
                .filter(file -> !file.getName().equals("_metadata"))
                .max(Comparator.comparingLong(File::length))
                .orElseThrow()
                .toPath();
    }
}
