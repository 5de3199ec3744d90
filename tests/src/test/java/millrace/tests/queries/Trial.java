package millrace.tests.queries;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.tests.Snapshot;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.util.FileUtils;

/** Runs one recipe on both engines. */
final class Trial {
    /** A race that goes one way in all these runs is taken for a fact. */
    private static final List<String> CONTROL_BACKENDS =
            List.of("rocksdb", "hashmap", "rocksdb", "hashmap");

    enum Verdict {
        EQUAL,
        EQUAL_BUT_EMPTY,
        FALLBACK,
        STOCK_FAILS,
        STOCK_VARIES,
        DIFFERENT
    }

    record Outcome(Verdict verdict, String detail) {}

    /** The lines that must be equal, or the root cause of a failure. */
    private record Result(List<String> lines, String failure) {}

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
        if (stock.failure != null) {
            return new Outcome(Verdict.STOCK_FAILS, stock.failure);
        }
        Result ours = run(recipe.restore(), Map.of());
        if (ours.equals(stock)) {
            return new Outcome(stock.lines.isEmpty() ? Verdict.EQUAL_BUT_EMPTY : Verdict.EQUAL, "");
        }
        Explanation plan = explain();
        if (!plan.reasons().isEmpty()) {
            return new Outcome(Verdict.FALLBACK, plan.reasons().get(0));
        }
        // A restore changes some of stock's own results.
        Result restored = run(recipe.restore().onStock(), Map.of());
        if (restored.failure != null) {
            return new Outcome(Verdict.STOCK_FAILS, restored.failure);
        }
        if (ours.equals(restored)) {
            return new Outcome(
                    recipe.restore() == Restore.NONE ? Verdict.STOCK_VARIES : Verdict.EQUAL, "");
        }
        if (ours.failure != null) {
            return new Outcome(Verdict.DIFFERENT, ours.failure);
        }
        for (String backend : CONTROL_BACKENDS) {
            if (!run(recipe.restore().onStock(), Map.of("state.backend.type", backend))
                    .equals(restored)) {
                return new Outcome(Verdict.STOCK_VARIES, "");
            }
        }
        return new Outcome(Verdict.DIFFERENT, Comparison.difference(restored.lines, ours.lines));
    }

    private Explanation explain() {
        var table = session(Engine.MILLRACE, Map.of()).tables().sqlQuery(query.sql());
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
                last.set(Snapshot.RESTORE_PATH, path);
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
