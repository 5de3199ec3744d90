package millrace.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs trials on stock Flink. */
class TrialTest {
    private static final int EVENTS = 5000;
    private static final Tables.Events ROWS = Tables.Events.ofRows(EVENTS);

    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"q10", "q19"})
    void bothInputsGiveTheSameResult(String query) throws Exception {
        Outcome fromJson = run(query, false, Tables.Events.ofFiles(EVENTS, "json", folder));
        assertThat(digest(fromJson))
                .isEqualTo(digest(run(query, false, ROWS)))
                .matches("[1-9]\\d{3} rows.*");
    }

    @Test
    void aJobThatIsNotNativeIsNotMeasuredAsMillrace() throws Exception {
        assertThat(run("q0", true, ROWS)).isInstanceOf(Outcome.FellBack.class);
    }

    @Test
    void noRowPassesTheFloor() throws Exception {
        assertThat(digest(run("floor", false, ROWS))).startsWith("0 rows");
    }

    @Test
    void theSinksOfSeveralProcessesMakeOneDigest() throws Exception {
        Inputs files = Tables.Events.ofFiles(EVENTS, "json", folder);
        Map<String, String> wide = Map.of("parallelism.default", "4");
        Outcome spread =
                new QueryTrial(Query.named("q19"), files, files, wide, 2)
                        .run(false, Files.createTempDirectory(folder, "spread"));
        assertThat(digest(spread)).isEqualTo(digest(run("q19", false, files)));
    }

    private Outcome run(String query, boolean mustBeNative, Inputs events) throws Exception {
        return new QueryTrial(Query.named(query), events, events, Map.of(), 0)
                .run(mustBeNative, Files.createTempDirectory(folder, query));
    }

    private static String digest(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Measured.class);
        return ((Outcome.Measured) outcome).digest();
    }
}
