package millrace.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Either engine carries on from the other's position in a file, and commits its part files. */
public class FileRecoveryTest {
    private static final int ROWS = 100_000;
    private static final String COPY = "INSERT INTO csv_out SELECT paced(id) FROM json_in";

    private static volatile boolean slow;
    private static volatile int lastSeen;

    @TempDir Path directory;

    /** Keeps the job in the middle of its file until it has a checkpoint. */
    public static final class Paced extends ScalarFunction {
        public Integer eval(Integer id) {
            lastSeen = id;
            if (slow) {
                LockSupport.parkNanos(500_000);
            }
            return id;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"STOCK MILLRACE", "MILLRACE MILLRACE STOCK"})
    void everyRowIsWrittenOnce(String engines) throws Exception {
        // Lines that give no row or two make positions differ from line numbers.
        Files.write(
                directory.resolve("in"),
                IntStream.range(0, ROWS / 2)
                        .mapToObj(
                                i ->
                                        (i % 50 == 0
                                                        ? "[{\"id\":%d},{\"id\":%d}]\nnot JSON"
                                                        : "{\"id\":%d}\n{\"id\":%d}")
                                                .formatted(2 * i, 2 * i + 1))
                        .toList());
        List<String> legs = List.of(engines.split(" "));
        String checkpoint = null;
        lastSeen = 0;
        for (int leg = 0; leg < legs.size(); leg++) {
            slow = leg < legs.size() - 1;
            int target = lastSeen + 500;
            Session session = session(Engine.valueOf(legs.get(leg)), checkpoint);
            try (Job job = FileTables.startInsert(session, COPY)) {
                if (slow) {
                    job.await("rows were copied", () -> lastSeen > target);
                    job.awaitRunning();
                    checkpoint = job.checkpoint();
                    assertThat(lastSeen).isLessThan(ROWS - 1);
                } else {
                    job.awaitEnd();
                }
            }
        }

        List<String> parts = FileTables.partsByFolder(directory.resolve("out")).get("");
        assertThat(parts).hasSameSizeAs(legs);
        assertThat(String.join("", parts).lines().mapToInt(Integer::parseInt).sorted().toArray())
                .isEqualTo(IntStream.range(0, ROWS).toArray());
    }

    private Session session(Engine engine, String checkpoint) {
        Session session =
                new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                        .set("execution.checkpointing.dir", directory.resolve("state").toUri())
                        .set(
                                "execution.checkpointing.externalized-checkpoint-retention",
                                "RETAIN_ON_CANCELLATION")
                        .setUp(
                                FileTables.jsonSource(
                                        "id INT",
                                        directory.resolve("in"),
                                        ", 'json.ignore-parse-errors' = 'true'"),
                                FileTables.csvSink("(id INT)", directory.resolve("out"), ""));
        session.tables().createTemporarySystemFunction("paced", Paced.class);
        return checkpoint == null
                ? session
                : session.set("execution.state-recovery.path", checkpoint);
    }
}
