package millrace.cli.nexmark;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Cuts {@link KeyedRows} into equal legs, so that a fast and a slow engine can take their
 * checkpoints at the same rows. The readers stay at most one leg ahead of the last milestone that
 * was passed. They run in this JVM, one job at a time.
 */
public final class Milestones {
    /** The start of a leg. */
    public record Milestone(CompletableFuture<Void> reached, CompletableFuture<Void> passed) {}

    private static volatile Milestones current;

    private final long legRows;
    private final List<Milestone> milestones;

    private Milestones(long rows, int legs) {
        legRows = rows / legs + 1;
        milestones =
                Stream.generate(
                                () ->
                                        new Milestone(
                                                new CompletableFuture<>(),
                                                new CompletableFuture<>()))
                        .limit(legs - 1)
                        .toList();
    }

    /** Returns the milestones of the next job: one between each two legs. */
    public static List<Milestone> start(long rows, int legs) {
        current = new Milestones(rows, legs);
        return current.milestones;
    }

    static Milestones current() {
        return current;
    }

    CompletableFuture<Void> reach(long row) {
        int leg = (int) (row / legRows);
        if (leg > 0) {
            milestones.get(leg - 1).reached.complete(null);
        }
        return leg > 1 ? milestones.get(leg - 2).passed : Generator.AT_ONCE;
    }
}
