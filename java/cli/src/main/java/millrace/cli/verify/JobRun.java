package millrace.cli.verify;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * What one engine made of a statement that has a job, or that failed.
 *
 * @param failure null if it ended well
 * @param fallback why the job was not native, or null
 */
record JobRun(int line, String failure, String fallback, List<Output> outputs, Cost cost)
        implements Serializable {
    /**
     * The changes that one sink got: in {@code folder}, a file per subtask. A line has a kind such
     * as +I, and then each column after a tab.
     *
     * @param key the positions of the sink's primary key
     */
    record Output(String name, List<String> columns, List<Integer> key, String folder)
            implements Serializable {}

    /** From planning to the job's end, of the whole process. */
    record Cost(Duration cpu, Duration wall, long peakBytes) implements Serializable {}

    static JobRun failed(int line, String failure) {
        return new JobRun(line, failure, null, List.of(), null);
    }
}
