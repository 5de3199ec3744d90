package millrace.tests.queries;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.util.FileUtils;

/** The ways to run one recipe. */
final class Runs {
    /** The lines that must be equal, or the root cause of a failure. */
    record Result(List<String> lines, String failure) {
        boolean agreesWith(Result other) {
            return failure == null || other.failure == null
                    ? equals(other)
                    : failure.split(":")[0].equals(other.failure.split(":")[0]);
        }

        String against(Result expected) {
            return failure == null && expected.failure == null
                    ? Comparison.difference(expected.lines, lines)
                    : "failure %s, expected %s".formatted(failure, expected.failure);
        }
    }

    private final Recipe recipe;
    private final Recipe.Query query;

    Runs(Recipe recipe) {
        this.recipe = recipe;
        query = recipe.query();
    }

    /**
     * Inputs mostly race in one way on each engine. Here all give a share of their rows, and one
     * gives its rest after the others.
     */
    Result runStockHoldingBack(String table, double share) {
        Session session = session(Engine.STOCK, Session.CHECKPOINTS_ON_REQUEST);
        Playback playback = session.holdAt(share);
        Recording sink = new Recording();
        try (Job job = session.start(query.sql(), sink)) {
            job.awaitHeld(playback);
            job.checkpoint();
            query.tables().forEach(each -> playback.holdAt(each, each.equals(table) ? share : 1));
            job.awaitHeld(playback);
            job.checkpoint();
            playback.release();
            job.awaitEnd();
            return new Result(query.compare().reduce(Text.changes(sink)), null);
        } catch (Exception e) {
            return new Result(null, Text.rootCause(e));
        }
    }

    boolean isPlannedByStock() {
        try {
            explain(Engine.STOCK);
            return true;
        } catch (RuntimeException | AssertionError e) {
            return false;
        }
    }

    Explanation explain(Engine engine) {
        var table = session(engine, Map.of()).tables().sqlQuery(query.sql());
        return new Explanation(table.insertInto(new Recording().descriptor()).explain());
    }

    /** A job that is not on its session's engine fails. */
    Result run(Restore restore, Map<String, String> options) throws IOException {
        return run(restore, options, options);
    }

    /** Stock Flink throughout, but on RocksDB where Millrace ran, which in places follows that. */
    Result runStockWithRocksDbForOurs(Restore restore) throws IOException {
        Function<Engine, Map<String, String>> options =
                engine ->
                        engine == Engine.STOCK ? Map.of() : Map.of("state.backend.type", "rocksdb");
        return run(
                restore.onStock(), options.apply(restore.before()), options.apply(restore.after()));
    }

    private Result run(Restore restore, Map<String, String> before, Map<String, String> after)
            throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "fuzzed");
        try {
            List<String> changes = new ArrayList<>();
            Session last = session(restore.after(), after);
            if (restore.snapshot() != null) {
                Recording early = new Recording();
                Session first = session(restore.before(), before);
                String path =
                        restore.snapshot()
                                .takeAt(restore.share(), first, query.sql(), early, folder);
                changes.addAll(Text.changes(early));
                last.set(Snapshot.RESTORE_PATH, path).set(recipe.rescaling());
            }
            changes.addAll(Text.changes(last.run(query.sql())));
            return new Result(query.compare().reduce(changes), null);
        } catch (Exception | AssertionError e) {
            return new Result(null, Text.rootCause(e));
        } finally {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    private Session session(Engine engine, Map<String, String> options) {
        return new Session(engine).setUp(query.setUp().toArray(String[]::new)).set(options);
    }
}
