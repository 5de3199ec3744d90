package millrace.cli.bench;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.AbstractCheckpointStats;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.checkpoint.SubtaskStateStats;

/**
 * The checkpoints that a job completed.
 *
 * @param stallMillis the longest that one of them held up a task
 */
record Checkpoints(int count, long largestBytes, long uploadedBytes, long stallMillis)
        implements Serializable {

    /** Takes null for a job without checkpoints. */
    static Checkpoints of(CheckpointStatsSnapshot statistics) {
        List<AbstractCheckpointStats> all =
                statistics == null
                        ? List.of()
                        : statistics.getHistory().getCheckpoints().stream()
                                .filter(checkpoint -> checkpoint.getStatus().isCompleted())
                                .toList();
        return new Checkpoints(
                all.size(),
                all.stream().mapToLong(AbstractCheckpointStats::getStateSize).max().orElse(0),
                all.stream().mapToLong(AbstractCheckpointStats::getCheckpointedSize).sum(),
                all.stream()
                        .flatMap(checkpoint -> checkpoint.getAllTaskStateStats().stream())
                        .flatMap(task -> Stream.of(task.getSubtaskStats()))
                        .filter(Objects::nonNull)
                        .mapToLong(SubtaskStateStats::getSyncCheckpointDuration)
                        .max()
                        .orElse(0));
    }
}
