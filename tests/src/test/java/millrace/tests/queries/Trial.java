package millrace.tests.queries;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.tests.Snapshot;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.util.FileUtils;

/** Runs one recipe on both engines. */
final class Trial {
    private static final List<String> CONTROL_BACKENDS =
            List.of("rocksdb", "hashmap", "rocksdb", "hashmap");

    enum Verdict {
        EQUAL,
        EQUAL_BUT_EMPTY,
        EQUAL_FAILURE,
        EQUAL_TO_ANOTHER_RUN,
        STOCK_VARIES,
        FALLBACK,
        DIFFERENT,
        INVALID
    }

    record Outcome(Verdict verdict, String detail) {}

    /** The lines that must be equal, or the root cause of a failure. */
    private record Result(List<String> lines, String failure) {
        boolean agreesWith(Result other) {
            return failure == null || other.failure == null
                    ? equals(other)
                    : failure.split(":")[0].equals(other.failure.split(":")[0]);
        }

        Outcome asAgreed() {
            return failure != null
                    ? new Outcome(Verdict.EQUAL_FAILURE, failure)
                    : new Outcome(lines.isEmpty() ? Verdict.EQUAL_BUT_EMPTY : Verdict.EQUAL, "");
        }

        String against(Result expected) {
            return failure == null && expected.failure == null
                    ? Comparison.difference(expected.lines, lines)
                    : "failure %s, expected %s".formatted(failure, expected.failure);
        }
    }

    private final Recipe recipe;
    private final Recipe.Query query;

    private Trial(Recipe recipe) {
        this.recipe = recipe;
        query = recipe.query();
    }

    static Outcome of(Recipe recipe) throws IOException {
        return new Trial(recipe).judge();
    }

    private Outcome judge() throws IOException {
        Result stock = run(Restore.NONE.onStock(), Map.of());
        if (stock.failure != null && !isPlannedByStock()) {
            return new Outcome(Verdict.INVALID, stock.failure);
        }
        Result ours = run(recipe.restore(), Map.of());
        if (ours.agreesWith(stock)) {
            return ours.asAgreed();
        }
        if (ours.failure != null && !explain(Engine.MILLRACE).reasons().isEmpty()) {
            return new Outcome(Verdict.FALLBACK, explain(Engine.MILLRACE).reasons().get(0));
        }
        // A restore changes some of stock's own results.
        Result expected =
                recipe.restore() == Restore.NONE
                        ? stock
                        : run(recipe.restore().onStock(), Map.of());
        if (ours.agreesWith(expected)) {
            return ours.asAgreed();
        }
        for (String backend : CONTROL_BACKENDS) {
            Result control = run(recipe.restore().onStock(), Map.of("state.backend.type", backend));
            if (control.agreesWith(ours)) {
                return new Outcome(Verdict.EQUAL_TO_ANOTHER_RUN, control.against(expected));
            }
            // A failure of ours alone is never a race.
            if (!control.agreesWith(expected) && ours.failure == null) {
                return new Outcome(Verdict.STOCK_VARIES, control.against(expected));
            }
        }
        if (query.compare() == Comparison.FINAL && ours.failure == null) {
            for (String table : query.tables()) {
                for (double share : List.of(0.0, 0.5)) {
                    Result control = runStockHoldingBack(table, share);
                    if (!control.agreesWith(stock)) {
                        return new Outcome(Verdict.STOCK_VARIES, control.against(stock));
                    }
                }
            }
        }
        return new Outcome(Verdict.DIFFERENT, ours.against(expected));
    }

    /**
     * Inputs mostly race in one way on each engine. Here all give a share of their rows, and one
     * gives its rest after the others.
     */
    private Result runStockHoldingBack(String table, double share) {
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
            return new Result(query.compare().reduce(take(sink)), null);
        } catch (Exception e) {
            return new Result(null, Text.rootCause(e));
        }
    }

    private boolean isPlannedByStock() {
        try {
            explain(Engine.STOCK);
            return true;
        } catch (RuntimeException | AssertionError e) {
            return false;
        }
    }

    private Explanation explain(Engine engine) {
        var table = session(engine, Map.of()).tables().sqlQuery(query.sql());
        return new Explanation(table.insertInto(new Recording().descriptor()).explain());
    }

    /** A job that is not on its session's engine fails. */
    private Result run(Restore restore, Map<String, String> options) throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "fuzzed");
        try {
            List<String> changes = new ArrayList<>();
            Session last = session(restore.after(), options);
            if (restore.snapshot() != null) {
                Recording early = new Recording();
                Session first = session(restore.before(), options);
                String path =
                        restore.snapshot()
                                .takeAt(restore.share(), first, query.sql(), early, folder);
                changes.addAll(take(early));
                last.set(Snapshot.RESTORE_PATH, path).set(recipe.rescaling());
            }
            changes.addAll(take(last.run(query.sql())));
            return new Result(query.compare().reduce(changes), null);
        } catch (Exception | AssertionError e) {
            return new Result(null, Text.rootCause(e));
        } finally {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    private static List<String> take(Recording recording) {
        List<String> changes = Text.changes(recording);
        recording.forget();
        return changes;
    }

    private Session session(Engine engine, Map<String, String> options) {
        return new Session(engine).setUp(query.setUp().toArray(String[]::new)).set(options);
    }
}
