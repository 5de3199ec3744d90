package millrace.runtime.state;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.flink.runtime.checkpoint.filemerging.FileMergingSnapshotManager;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.PlaceholderStreamStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;

/**
 * Which of a tier's files the checkpoint storage already has. A checkpoint may refer to a copy only
 * if the last confirmed checkpoint has it, and no later one has begun to upload the file again:
 * that one may be complete without our knowing, and Flink has then deleted the first copy.
 * Threading: the task's thread, and those of the uploads.
 */
final class SharedFiles {

    /** A file in the checkpoint storage. The JobManager swaps the placeholder for its handle. */
    static final class Copy {
        final StreamStateHandle placeholder;
        final Fingerprint fingerprint;

        private Copy(StreamStateHandle handle, Fingerprint fingerprint) {
            placeholder =
                    new PlaceholderStreamStateHandle(
                            handle.getStreamStateHandleID(),
                            handle.getStateSize(),
                            FileMergingSnapshotManager.isFileMergingHandle(handle));
            this.fingerprint = fingerprint;
        }
    }

    private final NavigableMap<Long, Map<String, Copy>> byCheckpoint = new TreeMap<>();
    private Map<String, Long> lastUploader = Map.of();
    private long confirmed = -1;

    /** The copies, by name, that a checkpoint of these files refers to. It uploads the others. */
    synchronized Map<String, Copy> begin(
            long checkpoint, List<Path> files, Predicate<StreamStateHandle> mayReuse) {
        Map<String, Copy> base = byCheckpoint.getOrDefault(confirmed, Map.of());
        Map<String, Copy> reused = new HashMap<>();
        Map<String, Long> uploaders = new HashMap<>();
        for (Path file : files) {
            String name = file.getFileName().toString();
            Copy copy = base.get(name);
            if (copy != null
                    && lastUploader.getOrDefault(name, confirmed) <= confirmed
                    && mayReuse.test(copy.placeholder)) {
                reused.put(name, copy);
            } else {
                uploaders.put(name, checkpoint);
            }
        }
        lastUploader = uploaders;
        return reused;
    }

    /** Notes all immutable files of a checkpoint that is uploaded, or that was restored. */
    synchronized void add(long checkpoint, List<HandleAndLocalPath> handles, TierFiles files) {
        Map<String, Copy> copies = new HashMap<>();
        for (HandleAndLocalPath handle : handles) {
            String name = handle.getLocalPath();
            copies.put(name, new Copy(handle.getHandle(), files.byName.get(name)));
        }
        byCheckpoint.put(checkpoint, copies);
    }

    /** Ignores a savepoint, which was never added. */
    synchronized void confirm(long checkpoint) {
        if (checkpoint > confirmed && byCheckpoint.containsKey(checkpoint)) {
            confirmed = checkpoint;
            byCheckpoint.headMap(checkpoint).clear();
        }
    }

    synchronized void abort(long checkpoint) {
        byCheckpoint.remove(checkpoint);
    }
}
