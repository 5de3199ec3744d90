package millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts on stock Flink. The launcher's own tests run the examples natively. */
class RunTest {
    @TempDir Path folder;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void printsAChangelogAndWhereItRan() throws IOException {
        assertThat(
                        run(
                                "SET 'millrace.enabled' = 'false';\nSELECT SUM(n) AS s FROM (VALUES 1, 2) t(n)"))
                .isZero();
        assertThat(out.toString())
                .startsWith("The job at line 2 runs on stock Flink: millrace.enabled is false.\n")
                .contains("| -U | 1 |\n| +U | 3 |\n");
    }

    @Test
    void optionsAtTheTopChooseTheRuntimeMode() throws IOException {
        run("SET 'execution.runtime-mode' = 'batch'; SELECT SUM(n) AS s FROM (VALUES 1, 2) t(n)");
        assertThat(out.toString()).contains("it is a batch job", "| 3 |\n+---+\n1 row\n");
    }

    @Test
    void resetGoesBackToTheCommandLinesValueOrToTheDefault() throws IOException {
        String epoch = "SELECT CAST(TO_TIMESTAMP_LTZ(0, 3) AS STRING);";
        run(
                "SET 'table.local-time-zone' = 'Asia/Tokyo'; SET 'table.sql-dialect' = 'default';"
                        + (epoch + "RESET;" + epoch + "SET;"));
        assertThat(out.toString())
                .containsSubsequence("1970-01-01 09:00", "1970-01-01 05:30", "Asia/Kolkata")
                .doesNotContain("table.sql-dialect");
    }

    @Test
    void aStatementSetRunsToItsEndBeforeTheNextStatement() throws IOException {
        run(
                """
                CREATE TABLE t (n INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s');
                BEGIN STATEMENT SET;
                INSERT INTO t VALUES (41);
                INSERT INTO t VALUES (42);
                END;
                SELECT * FROM t
                """
                        .formatted(folder.resolve("a table")));
        assertThat(out.toString()).contains("| 41 |", "| 42 |", "2 rows");
    }

    @Test
    void badSqlNamesItsPlaceInTheFile() throws IOException {
        assertThat(failure("-- A comment.\n\nSELECT 1 +\nFROM;"))
                .startsWith(":3: SQL parse failed.")
                .contains("line 3, column 10")
                .hasLineCount(1);
        assertThat(failure("\nSELECT * FROM nowhere"))
                .contains("line 2, column 15", "Object 'nowhere' not found")
                .hasLineCount(1);
    }

    @Test
    void aFailedJobNamesTheCauseAndEndsTheScript() throws IOException {
        assertThat(failure("SELECT 1 / n FROM (VALUES 0, 1) t(n); SELECT 'later'"))
                .isEqualTo(":1: The job failed: ArithmeticException: / by zero\n");
        assertThat(out.toString()).doesNotContain("later");
    }

    @Test
    void missingDataNamesThePath() throws IOException {
        String table =
                "CREATE TABLE t (n INT) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s');";
        assertThat(failure(table.formatted(folder.resolve("absent")) + "SELECT * FROM t"))
                .contains("absent does not exist");
    }

    @Test
    void anEmptyScriptIsAnError() throws IOException {
        assertThat(failure("-- Nothing.")).isEqualTo(": The script has no statements.\n");
    }

    /** The message, after the script's name. */
    private String failure(String script) throws IOException {
        err.reset();
        assertThat(run(script)).isEqualTo(1);
        String start = "millrace: " + folder.resolve("script.sql");
        assertThat(err.toString()).startsWith(start).doesNotContain("\tat ");
        return err.toString().substring(start.length());
    }

    private int run(String script) throws IOException {
        Map<String, String> options = Map.of("table.local-time-zone", "Asia/Kolkata");
        return new Run(options, folder, new PrintStream(out), new PrintStream(err))
                .execute(Files.writeString(folder.resolve("script.sql"), script));
    }
}
