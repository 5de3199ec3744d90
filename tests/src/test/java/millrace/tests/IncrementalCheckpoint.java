package millrace.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.harness.Snapshot;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;

/** The keyed state of a stored checkpoint, all of which has to be incremental. */
record IncrementalCheckpoint(String path, List<IncrementalRemoteKeyedStateHandle> handles) {
    /** With a file for each handle, however small. */
    static final Map<String, String> OPTIONS =
            Map.of(
                    "state.backend.type", "rocksdb",
                    "execution.checkpointing.incremental", "true",
                    "execution.checkpointing.data-inline-threshold", "0");

    static IncrementalCheckpoint load(String path) throws IOException {
        List<IncrementalRemoteKeyedStateHandle> handles =
                Snapshot.subtasksOf(path)
                        .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                        .map(IncrementalRemoteKeyedStateHandle.class::cast)
                        .toList();
        assertThat(handles).isNotEmpty();
        return new IncrementalCheckpoint(path, handles);
    }

    /** Tells apart the segments of a merged file too. */
    List<String> sharedIds() {
        return shared().map(file -> file.getStreamStateHandleID().getKeyString()).toList();
    }

    List<Path> sharedFiles() {
        return shared().map(IncrementalCheckpoint::pathOf).toList();
    }

    Path firstMetadataFile() {
        return pathOf(handles.get(0).getMetaDataStateHandle());
    }

    private Stream<StreamStateHandle> shared() {
        return handles.stream()
                .flatMap(handle -> handle.getSharedState().stream())
                .map(file -> file.getHandle());
    }

    private static Path pathOf(StreamStateHandle file) {
        return Path.of(((FileStateHandle) file).getFilePath().getPath());
    }
}
