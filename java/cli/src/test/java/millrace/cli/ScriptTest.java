package millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import millrace.cli.Script.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @TempDir Path folder;

    @Test
    void needsNoLastSemicolonAndSkipsEmptyStatements() {
        assertThat(sql(";; SELECT 1;;\nSELECT 2 -- the end"))
                .containsExactly("SELECT 1", "SELECT 2");
        assertThat(sql("-- nothing\n/* at; all */")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'a;b'",
                "SELECT 'it''s; --', 2",
                "SELECT `a;``b'`",
                "SELECT 1 -- it's; here\n+ 2",
                "SELECT 1 // it's; here\n+ 2",
                "SELECT /* it's; */ 1",
                "SELECT 'STATEMENT SET BEGIN'",
                "SELECT 'C:\\'",
                "SELECT * FROM t /*+ OPTIONS('pattern' = '.*/a;b') */",
                "EXPLAIN STATEMENT SET BEGIN INSERT INTO a SELECT CASE WHEN x THEN 1 END; END",
                "execute statement set\nbegin INSERT INTO a VALUES (1); INSERT INTO b VALUES (2); end"
            })
    void keepsAStatementWhole(String statement) {
        assertThat(sql(statement + ";\nSELECT 9;")).containsExactly(statement, "SELECT 9");
    }

    @Test
    void readsTheSqlClientsStatementSet() {
        assertThat(sql("BEGIN STATEMENT SET;\nINSERT INTO a VALUES (1);\nEND;"))
                .containsExactly("EXECUTE STATEMENT SET BEGIN\nINSERT INTO a VALUES (1);\nEND");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsByteOrderMarksAndWindowsLineEnds(String charset) throws IOException {
        byte[] bytes = "\uFEFF-- é\r\nSELECT 'é\r\n';\r\n".getBytes(Charset.forName(charset));
        assertThat(read(bytes)).containsExactly(new Statement("SELECT 'é\n'", 2, 1));
    }

    @Test
    void refusesOtherEncodingsAndHugeFiles() {
        assertThatThrownBy(() -> read("SELECT 'é'".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessage("The file is not text in UTF-8.");
        assertThatThrownBy(() -> read(new byte[Script.MAX_BYTES + 1]))
                .hasMessage("A script may have at most 16 MiB.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT 'a;\n", "SELECT `a;\n", "/* a;\n", "BEGIN STATEMENT SET;\nINSERT;"})
    void namesTheLineOfWhatIsLeftOpen(String open) {
        assertThatThrownBy(() -> Script.split("SELECT 1;\n" + open))
                .isInstanceOfSatisfying(
                        Script.MalformedException.class, e -> assertThat(e.line).isEqualTo(2));
    }

    @Test
    void positionsInMessagesCountFromTheStartOfTheScript() {
        Statement second = Script.split("\nSELECT 1; SELECT a\nFROM b").get(1);
        assertThat(second.relocate("From line 1, column 8 to line 2, column 6"))
                .isEqualTo("From line 2, column 18 to line 3, column 6");
    }

    private List<Statement> read(byte[] bytes) throws IOException {
        return Script.read(Files.write(folder.resolve("script.sql"), bytes));
    }

    private static List<String> sql(String script) {
        return Script.split(script).stream().map(Statement::sql).toList();
    }
}
