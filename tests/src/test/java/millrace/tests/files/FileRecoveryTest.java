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
import millrace.tests.harness.Snapshot;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Either engine carries on from the other's position in a file, and commits its part files. */
public class FileRecoveryTest {
    private static final int ROWS = 100_000;
    private static final String JSON = "{\"id\":\"%d\"}";
    private static final String COPY = "INSERT INTO file_out SELECT paced(id) FROM file_in";

    private static volatile boolean slow;
    private static volatile int lastSeen;

    @TempDir Path directory;

    /** Keeps the job in the middle of its file until it has a checkpoint. */
    public static final class Paced extends ScalarFunction {
        public String eval(String id) {
            lastSeen = Integer.parseInt(id);
            if (slow) {
                LockSupport.parkNanos(500_000);
            }
            return id;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "json, STOCK MILLRACE",
        "json, MILLRACE MILLRACE STOCK",
        "csv, STOCK MILLRACE STOCK",
        "raw, STOCK MILLRACE STOCK"
    })
    void everyRowIsWrittenOnce(String format, String engines) throws Exception {
        Files.write(
                directory.resolve("in"),
                IntStream.range(0, ROWS / 2)
                        .mapToObj(i -> twoRows(format, i % 50 == 0).formatted(2 * i, 2 * i + 1))
                        .toList());
        List<String> legs = List.of(engines.split(" "));
        String checkpoint = null;
        lastSeen = 0;
        for (int leg = 0; leg < legs.size(); leg++) {
            slow = leg < legs.size() - 1;
            int target = lastSeen + 500;
            Session session = session(Engine.valueOf(legs.get(leg)), format, checkpoint);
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
        // Only a file of CSV ends at a checkpoint. Others are continued.
        assertThat(parts).hasSize(format.equals("csv") ? legs.size() : 1);
        assertThat(String.join("", parts).lines().sorted().toList())
                .isEqualTo(
                        IntStream.range(0, ROWS)
                                .mapToObj(
                                        id -> format.equals("json") ? JSON.formatted(id) : "" + id)
                                .sorted()
                                .toList());
    }

    /** Odd lines give no row or two, which makes positions differ from line numbers. */
    private static String twoRows(String format, boolean odd) {
        return switch (format) {
            case "json" -> odd ? "[" + JSON + "," + JSON + "]\nnot JSON" : JSON + "\n" + JSON;
            case "csv" -> odd ? "%d\n\"two\nlines\",too many\r\"%d\"" : "%d\n%d";
            default -> "%d\r\n%d";
        };
    }

    private Session session(Engine engine, String format, String checkpoint) {
        String lenient = ", '%s.ignore-parse-errors' = 'true'".formatted(format);
        Session session =
                new Session(engine, Snapshot.retainedIn(directory.resolve("state")))
                        .setUp(
                                table("in", format, format.equals("raw") ? "" : lenient),
                                table("out", format, ""));
        session.tables().createTemporarySystemFunction("paced", Paced.class);
        return checkpoint == null ? session : session.set(Snapshot.RESTORE_PATH, checkpoint);
    }

    private String table(String name, String format, String options) {
        return FileTables.table(
                "file_" + name, "(id STRING)", format, directory.resolve(name), options);
    }
}
