package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Millrace starts from the checkpoints of a stock job that kept a log of its state's changes. */
class ChangelogBackendTest {
    @TempDir Path directory;

    @Test
    void theLogIsReplayed() throws Exception {
        theMaterializedStateIsReadToo("hashmap", false, "0");
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"hashmap, true, 1 d", "rocksdb, true, 0", "rocksdb, false, 1 d"})
    void theMaterializedStateIsReadToo(String backend, boolean materializes, String ttl)
            throws Exception {
        Map<String, String> log =
                Map.of(
                        "state.changelog.storage",
                        "filesystem",
                        "state.changelog.dstl.dfs.base-path",
                        directory.resolve("log").toString());
        Map<String, String> options =
                Map.of(
                        "state.backend.type",
                        backend,
                        "execution.checkpointing.incremental",
                        "true",
                        "table.exec.state.ttl",
                        ttl,
                        "state.changelog.enabled",
                        "true",
                        "state.changelog.periodic-materialize.enabled",
                        "" + materializes,
                        "state.changelog.periodic-materialize.interval",
                        "1 s");
        try (Cluster cluster = new Cluster(1, 3, log)) {
            Recording early = new Recording();
            Session stock =
                    cluster.serve(StatefulQuery.session(STOCK, 2))
                            .set(options)
                            .set(Snapshot.retainedIn(directory));
            Playback playback = stock.holdAt(0.3);
            String path;
            try (Job job = stock.start(StatefulQuery.SQL, early)) {
                job.awaitHeld(playback);
                job.await(
                        "the state was materialized, if it is to be",
                        () -> isMaterialized(job.checkpoint()) == materializes);
                playback.holdAt(0.6);
                job.awaitHeld(playback);
                path = job.checkpoint();
            }

            // With the log turned on, Flink takes no checkpoint after a restore under NO_CLAIM.
            Session millrace =
                    cluster.serve(StatefulQuery.session(MILLRACE, 3))
                            .set(options)
                            .set("execution.state-recovery.claim-mode", "CLAIM")
                            .set(Snapshot.RESTORE_PATH, path);
            path =
                    Snapshot.RETAINED_CHECKPOINT.takeAt(
                            0.8, millrace, StatefulQuery.SQL, early, directory);
            StatefulQuery.assertGoesOn(
                    early, path, cluster.serve(StatefulQuery.session(MILLRACE, 2)).set(options));
        }
    }

    private static boolean isMaterialized(String checkpoint) throws Exception {
        List<ChangelogStateBackendHandle> handles =
                Snapshot.subtasksOf(checkpoint)
                        .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                        .map(ChangelogStateBackendHandle.class::cast)
                        .toList();
        assertThat(handles).isNotEmpty();
        return handles.stream().anyMatch(handle -> !handle.getMaterializedStateHandles().isEmpty());
    }
}
