package millrace.tests.fluss;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static millrace.tests.fluss.Fluss.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Await;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster of its own, which is lost, has damaged files, and moves its logs to remote storage. */
@Tag("long")
class FlussServerTest {
    @TempDir static Path directory;

    private static Fluss fluss;

    @BeforeAll
    static void startCluster() throws Exception {
        fluss =
                new Fluss(
                        Map.of(
                                "data.dir",
                                directory.resolve("data").toString(),
                                "remote.data.dir",
                                directory.resolve("remote").toString(),
                                "log.segment.file-size",
                                "16kb",
                                "remote.log.task-interval-duration",
                                "500ms"));
    }

    @AfterAll
    static void stopCluster() throws Exception {
        fluss.close();
    }

    @Test
    void aLostServerIsWaitedForAsOnStock() throws Exception {
        fluss.execute("CREATE TABLE lost (id INT)");
        fluss.append("lost", i -> row(i), 0, 101);
        List<Recording> sinks = List.of(new Recording(), new Recording());
        try (Job stock = follow(Engine.STOCK, sinks.get(0));
                Job actual = follow(Engine.MILLRACE, sinks.get(1))) {
            Path noted = directory.resolve("data/high-watermark-checkpoint");
            Await.until("the rows are safe", () -> Files.readString(noted).contains(" 101\n"));
            fluss.server.kill();
            fluss.server.start();
            fluss.execute("INSERT INTO lost VALUES (101), (102)");
            stock.await("the later rows", () -> sinks.get(0).changes().size() >= 103);
            actual.await("the later rows", () -> sinks.get(1).changes().size() >= 103);
        }
        Comparison.CHANGELOG.assertSame(Queries.lines(sinks.get(0)), Queries.lines(sinks.get(1)));
    }

    /** With a projection the client checks no checksum, and the damage reaches the decoder. */
    @Test
    void aDamagedLogFailsAsOnStock() throws Exception {
        fluss.execute("CREATE TABLE damaged (id INT, name STRING)");
        fluss.append("damaged", i -> row(i, "the same name"), 0, 100);
        Path log = logs("data", "damaged").get(0);
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "rw")) {
            // The start of the last Zstd frame.
            file.seek(Files.readString(log, ISO_8859_1).lastIndexOf("(\u00b5/\u00fd"));
            file.write(0);
        }
        assertThat(new Queries(fluss).add("SELECT * FROM damaged", 0).assertSameFailure())
                .contains("CorruptMessageException");
        assertThat(new Queries(fluss).add("SELECT name FROM damaged", 0).assertSameFailure())
                .containsIgnoringCase("frame");
    }

    /** The client projects a remote log itself, from each batch's own schema. */
    @Test
    void aRemoteLogOfTwoSchemas() throws Exception {
        fluss.execute(
                """
                CREATE TABLE tiered (id INT, name STRING, x DOUBLE) WITH (
                  'table.log.tiered.local-segments' = '1',
                  'table.log.arrow.compression.type' = 'none')""");
        fluss.append("tiered", i -> row(i, "name " + i, i / 8.0), 0, 400, 400, 400);
        fluss.execute("ALTER TABLE tiered ADD later INT");
        fluss.append("tiered", i -> row(i, "name " + i, i / 8.0, -i), 1200, 400, 400, 400);
        Await.until(
                "the log has moved",
                () -> logs("data", "tiered").size() == 1 && logs("remote", "tiered").size() >= 4);
        new Queries(fluss)
                .add("SELECT * FROM tiered", 2400)
                .add("SELECT later, x, id + 1 FROM tiered", 2400)
                .assertSame();
    }

    /** Returns once the job has the first rows. */
    private static Job follow(Engine engine, Recording sink) throws Exception {
        Job job = fluss.session(engine).start("SELECT id + 1 FROM lost", sink);
        job.await("the first rows", () -> sink.changes().size() == 101);
        return job;
    }

    private static List<Path> logs(String folder, String table) throws IOException {
        try (Stream<Path> files = Files.walk(directory.resolve(folder))) {
            return files.filter(file -> file.toString().matches(".*/" + table + "-.*\\.log"))
                    .toList();
        } catch (UncheckedIOException | NoSuchFileException e) {
            return List.of(); // The server has yet to make the folder, or has just moved a file.
        }
    }
}
