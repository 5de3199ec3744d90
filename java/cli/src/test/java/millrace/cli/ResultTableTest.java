package millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class ResultTableTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ResultTable table =
            new ResultTable(
                    new PrintStream(out, true, StandardCharsets.UTF_8),
                    List.of("name", "n"),
                    List.of(false, true));

    @Test
    void fitsColumnsToWideCharactersAndEscapesControls() {
        table.add(RowKind.INSERT, List.of("水車場", "100"));
        table.add(RowKind.INSERT, List.of("a\n\u001b", "7"));
        assertThat(finish())
                .isEqualTo(
                        """
                        +---------+-----+
                        | name    |   n |
                        +---------+-----+
                        | 水車場  | 100 |
                        | a\\n\\x1B |   7 |
                        +---------+-----+
                        2 rows
                        """);
    }

    @Test
    void addsTheOpColumnWhenAStreamTurnsOutToBeAChangelog() {
        for (int i = 0; i < 1000; i++) {
            table.add(RowKind.INSERT, List.of("a", "1"));
        }
        table.add(RowKind.DELETE, List.of("a", "1"));
        assertThat(finish())
                .endsWith(
                        """
                        | a    | 1 |
                        +----+------+---+
                        | op | name | n |
                        +----+------+---+
                        | -D | a    | 1 |
                        +----+------+---+
                        1001 changes
                        """);
    }

    @Test
    void showsTheHeaderOfAnEmptyResult() {
        assertThat(finish()).isEqualTo("+------+---+\n| name | n |\n+------+---+\n0 rows\n");
    }

    private String finish() {
        table.finish();
        return out.toString(StandardCharsets.UTF_8);
    }
}
