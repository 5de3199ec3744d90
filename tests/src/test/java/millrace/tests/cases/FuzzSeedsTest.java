package millrace.tests.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes the set-ups of {@code millrace fuzz --parsers}: a folder for each operator of some SQL
 * cases, with its node.json and, if it has state, the section of its one key group.
 */
@EnabledIfSystemProperty(named = "fuzz.setups", matches = ".+")
class FuzzSeedsTest {
    private static final int ONE_CASE_IN = 5;
    private static final int LONGEST_SECTION = 16_000;
    private static final Map<String, String> ONE_KEY_GROUP =
            Map.of(
                    "parallelism.default", "1",
                    "pipeline.max-parallelism", "1",
                    "execution.checkpointing.incremental", "false");

    private final Path setups = Path.of(System.getProperty("fuzz.setups"));
    private int written;
    private int withState;

    @TempDir Path checkpoints;

    @Test
    void writeSetups() throws Exception {
        for (CaseFile file : CaseFile.all()) {
            Map<String, Result> results = file.readResults();
            for (Query query : file.queries()) {
                if (query.name().hashCode() % ONE_CASE_IN == 0
                        && !query.marks().containsKey(Query.FALLBACK)
                        && !results.get(query.name()).isFailure()) {
                    // A generated table is long.
                    write(query, file.stem().matches("seeded.*|volume") ? 0.02 : 0.6);
                }
            }
        }
        assertThat(withState).isPositive();
    }

    private void write(Query query, double share) throws Exception {
        Session session =
                new Session(Engine.MILLRACE)
                        .setUp(query.setUp().toArray(String[]::new))
                        .set(ONE_KEY_GROUP)
                        .set(Snapshot.retainedIn(checkpoints));
        Playback playback = session.holdAt(share);
        Recording sink = new Recording();
        session.tables().sqlQuery(query.sql()).executeInsert(sink.descriptor());
        try (Job job = Job.justSubmitted()) {
            Map<OperatorID, byte[]> sections = new HashMap<>();
            if (job.hasOnlyPlayedSources()) {
                job.awaitHeld(playback);
                for (OperatorState state : Snapshot.operatorsOf(job.checkpoint())) {
                    sections.put(state.getOperatorID(), section(state));
                }
            }
            for (Map.Entry<OperatorID, String> node : job.nativeNodes().entrySet()) {
                write(node.getValue(), sections.get(node.getKey()));
            }
        }
    }

    private void write(String node, byte[] section) throws IOException {
        Path folder = Files.createDirectories(setups.resolve("%04d".formatted(written++)));
        Files.writeString(folder.resolve("node.json"), node);
        if (section != null && section.length <= LONGEST_SECTION) {
            Files.write(folder.resolve("section"), section);
            withState++;
        }
    }

    private static byte[] section(OperatorState state) throws IOException {
        for (OperatorSubtaskState subtask : state.getStates()) {
            for (KeyedStateHandle handle : subtask.getManagedKeyedState()) {
                KeyGroupsStateHandle file = (KeyGroupsStateHandle) handle;
                try (var in = file.openInputStream()) {
                    byte[] bytes = in.readAllBytes();
                    return Arrays.copyOfRange(
                            bytes, (int) file.getOffsetForKeyGroup(0), bytes.length);
                }
            }
        }
        return null;
    }
}
