package millrace.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import millrace.cli.verify.Judgement.Outcome;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JudgementTest {
    @TempDir Path folder;
    private List<Integer> key = List.of();

    @Test
    void equalChangesNeedNoThirdRun() throws Exception {
        Judgement judgement = judge("+I 1 a,-D 1 a", "+I 1 a,-D 1 a", null);
        assertThat(judgement.lines()).containsExactly("identical: 2 changes, in the same order");
    }

    @Test
    void noRowsProveNothing() throws Exception {
        assertThat(judge("", "", null).outcome()).isEqualTo(Outcome.UNDECIDED);
    }

    @Test
    void racesMayChangeTheWayToATable() throws Exception {
        Judgement judgement = judge("+I 1 a,-U 1 a,+U 1 b,+I 2 c", "+I 2 c,+I 1 b", null);
        assertThat(judgement.outcome()).isEqualTo(Outcome.IDENTICAL);
        assertThat(judgement.lines().get(0)).contains("4 changes on stock and 2 on Millrace");
    }

    @Test
    void aSinkWithAKeyKeepsTheLastRowOfEach() throws Exception {
        key = List.of(0);
        String stock = "+I 1 a,+U 1 b,+I 2 c,-D 2 NULL";
        assertThat(judge(stock, "+I 1 b", null).outcome()).isEqualTo(Outcome.IDENTICAL);
        assertThat(judge(stock, "+I 1 b,+U 1 a", stock).outcome()).isEqualTo(Outcome.DIFFERENT);
    }

    @Test
    void aRepeatedRowIsADifference() throws Exception {
        assertThat(judge("+I 1 a", "+I 1 a,+I 1 a", "+I 1 a").lines())
                .containsExactly("DIFFERENT final rows (k, v)", "only on Millrace: 1, a");
    }

    @Test
    void aColumnThatVariesOnStockHidesNoDifferenceInAnother() throws Exception {
        assertThat(judge("+I 1 a", "+I 1 b", "+I 1 c").outcome()).isEqualTo(Outcome.IDENTICAL);
        assertThat(judge("+I 1 a", "+I 2 b", "+I 1 c").lines())
                .containsExactly(
                        "DIFFERENT final rows (k)",
                        "only on stock:    1",
                        "only on Millrace: 2",
                        "not deterministic, and left out: v");
    }

    @Test
    void rowsThatVaryOnStockCannotBeCompared() throws Exception {
        assertThat(judge("+I 1 a,+I 2 b", "+I 1 c", "+I 1 b,+I 2 a").outcome())
                .isEqualTo(Outcome.UNDECIDED);
    }

    @Test
    void differentValuesHaveDifferentTexts() {
        Object[] values = {
            null,
            "NULL",
            "a\tb",
            "a\\u0009b",
            "\ud800",
            "?",
            0.0,
            -0.0,
            new byte[] {1},
            new Object[] {"a, b"},
            new Object[] {"a", "b"},
            Row.of((Object) null),
            Collections.singletonMap("a", null)
        };
        assertThat(Arrays.stream(values).map(value -> ChangeText.of(Row.of(value))))
                .doesNotHaveDuplicates()
                .allMatch(line -> line.split("\t").length == 2);
    }

    private Judgement judge(String stock, String own, String again) throws Exception {
        return Judgement.of(output(stock), output(own), () -> output(again));
    }

    private JobRun.Output output(String changes) throws IOException {
        Path files = Files.createTempDirectory(folder, "sink");
        Files.writeString(files.resolve("0.txt"), changes.replace(' ', '\t').replace(',', '\n'));
        return new JobRun.Output("t", List.of("k", "v"), key, files.toString());
    }
}
