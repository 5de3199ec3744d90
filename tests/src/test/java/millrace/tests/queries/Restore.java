package millrace.tests.queries;

import java.util.List;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Snapshot;

/** A job stops after a share of its rows, and another goes on from its snapshot. */
record Restore(double share, Snapshot snapshot, Engine before, Engine after) {
    static final Restore NONE = new Restore(0, null, null, Engine.MILLRACE);

    static Restore random(Dice dice) {
        double share = dice.between(5, 95) / 100.0;
        Snapshot any = dice.any(List.of(Snapshot.values()));
        return switch (dice.between(1, 6)) {
            case 1 -> new Restore(share, any, Engine.MILLRACE, Engine.MILLRACE);
            case 2 ->
                    new Restore(share, Snapshot.CANONICAL_SAVEPOINT, Engine.STOCK, Engine.MILLRACE);
            case 3 ->
                    new Restore(share, Snapshot.CANONICAL_SAVEPOINT, Engine.MILLRACE, Engine.STOCK);
            default -> NONE;
        };
    }

    Restore onStock() {
        return new Restore(share, snapshot, Engine.STOCK, Engine.STOCK);
    }

    String asComment() {
        return snapshot == null
                ? ""
                : "-- After %s of the rows, a %s goes from %s to %s.%n"
                        .formatted(share, snapshot, before, after);
    }
}
