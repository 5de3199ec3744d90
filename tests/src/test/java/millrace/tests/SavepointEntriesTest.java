package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.restore.FullSnapshotRestoreOperation;
import org.apache.flink.runtime.state.restore.KeyGroupEntry;
import org.apache.flink.runtime.state.restore.SavepointRestoreResult;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.IntType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A savepoint's entries are stock's, byte for byte. That covers what no result shows in a test's
 * time: timers of processing time.
 */
class SavepointEntriesTest {
    private static final String TABLE =
            """
            CREATE TABLE t (k INT, v DECIMAL(10, 2), pt AS PROCTIME())
            WITH ('connector' = 'generated', 'count' = '200', 'distinct' = 'k:10')""";
    private static final String QUERY =
            """
            SELECT k, SUM(v), COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(pt), INTERVAL '36500' DAY(5)))
            GROUP BY k, window_start, window_end""";

    @TempDir Path directory;

    @Test
    void aProcessingTimeWindow() throws Exception {
        String stock = savepointAt(0.5, session(STOCK));
        String early = savepointAt(0.2, session(STOCK));
        String ours = savepointAt(0.5, session(MILLRACE).set(Snapshot.RESTORE_PATH, early));

        assertThat(entriesOf(ours))
                .anyMatch(entry -> entry.startsWith("_timer_state/processing_window-timers"))
                .containsExactlyInAnyOrderElementsOf(entriesOf(stock));
    }

    private static Session session(Engine engine) {
        return new Session(engine).setUp(TABLE);
    }

    private String savepointAt(double share, Session session) throws Exception {
        return Snapshot.CANONICAL_SAVEPOINT.takeAt(
                share, session, QUERY, new Recording(), directory);
    }

    private static List<String> entriesOf(String savepoint) throws Exception {
        List<String> entries = new ArrayList<>();
        for (OperatorSubtaskState subtask : Snapshot.subtasksOf(savepoint).toList()) {
            for (KeyedStateHandle handle : subtask.getManagedKeyedState()) {
                add(handle, entries);
            }
        }
        return entries;
    }

    private static void add(KeyedStateHandle handle, List<String> entries) throws Exception {
        ClassLoader classes = SavepointEntriesTest.class.getClassLoader();
        var key =
                StateSerializerProvider.fromNewRegisteredSerializer(
                        new RowDataSerializer(new IntType()));
        SavepointRestoreResult file =
                new FullSnapshotRestoreOperation<>(
                                handle.getKeyGroupRange(), classes, List.of(handle), key)
                        .restore()
                        .next();
        try (var groups = file.getRestoredKeyGroups()) {
            while (groups.hasNext()) {
                for (var group = groups.next().getKeyGroupEntries(); group.hasNext(); ) {
                    KeyGroupEntry entry = group.next();
                    entries.add(
                            String.join(
                                    " ",
                                    file.getStateMetaInfoSnapshots()
                                            .get(entry.getKvStateId())
                                            .getName(),
                                    HexFormat.of().formatHex(entry.getKey()),
                                    HexFormat.of().formatHex(entry.getValue())));
                }
            }
        }
    }
}
