package millrace.lab.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import millrace.lab.engine.Calc;
import millrace.lab.engine.NativeCalc;
import millrace.lab.engine.Session;

/** Sets up trials, and keeps the current query in a file for whoever finds the process dead. */
final class Judge implements AutoCloseable {
    /** Splitting long methods takes Flink longer than all else, and changes no result. */
    final Session session = new Session(Map.of("table.generated-code.max-length", "1000000"));

    final Watchdog watchdog = new Watchdog();
    final BiFunction<Session, Calc, NativeCalc> planOurs;

    private final Path current;

    Judge(Path current, BiFunction<Session, Calc, NativeCalc> planOurs) {
        this.current = current;
        this.planOurs = planOurs;
    }

    Calc plan(Query query) throws Unjudgeable {
        session.use(query.settings());
        // On some conditions, Flink's optimizer never ends.
        return watchdog.runBriefly(() -> session.plan(query.sql(), query.columns()));
    }

    Trial open(Query query, Calc calc) throws Unjudgeable {
        try {
            Files.write(
                    current,
                    SqlCase.of("current", query, List.of()).getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        session.use(query.settings());
        return new Trial(this, query, calc);
    }

    @Override
    public void close() {
        watchdog.close();
    }
}
