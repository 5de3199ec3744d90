package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericRowData;
import org.junit.jupiter.api.Test;

/** A function's large results stay within the memory budget. */
class LargeResultTest {
    private static final String QUERY = "SELECT CHAR_LENGTH(REPEAT('ab', n)) - 2 * n + id FROM t";

    @Test
    void aBatchThatExceedsItIsCut() throws Exception {
        int rows = 300;

        assertThat(session(rows, 500_000).run(QUERY).changes())
                .extracting(change -> change.row().get().getField(0))
                .isEqualTo(IntStream.range(0, rows).boxed().toList());
    }

    @Test
    void aRowThatExceedsItFailsTheJob() {
        assertThatThrownBy(() -> session(1, 500_000_000).run(QUERY))
                .rootCause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("memory budget");
    }

    private static Session session(int rows, int repeats) {
        return new Session(MILLRACE)
                .set("millrace.memory-budget", "32m")
                .setUp(
                        "CREATE TABLE t (id INT, n INT) WITH (%s)"
                                .formatted(
                                        ProgrammedTable.options(
                                                rows, id -> GenericRowData.of(id, repeats))));
    }
}
