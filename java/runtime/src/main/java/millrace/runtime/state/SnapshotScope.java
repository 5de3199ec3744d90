package millrace.runtime.state;

import org.apache.flink.runtime.state.KeyGroupRange;

/** Whose sections a snapshot has: which tables, and which key groups. */
final class SnapshotScope {
    final SnapshotHeader header;
    final KeyGroupRange range;
    final int maxParallelism;

    SnapshotScope(SnapshotHeader header, KeyGroupRange range, int maxParallelism) {
        this.header = header;
        this.range = range;
        this.maxParallelism = maxParallelism;
    }
}
