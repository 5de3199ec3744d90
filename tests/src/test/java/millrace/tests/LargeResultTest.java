package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"CAST(a AS ARRAY<BIGINT>)", "MAP_ENTRIES(MAP_FROM_ARRAYS(a, a))"})
    void soDoTheElementsOfCollections(String call) throws Exception {
        String query = "SELECT CARDINALITY(%s) + id FROM t".formatted(call);

        assertThat(arrays(30, 100_000).run(query).changes())
                .extracting(change -> change.row().get().getField(0))
                .isEqualTo(IntStream.range(100_000, 100_030).boxed().toList());
        assertThatThrownBy(() -> arrays(1, 1_000_000).run(query))
                .rootCause()
                .hasMessageContaining("memory budget");
    }

    private static Session arrays(int rows, int elements) {
        return session(
                "a ARRAY<INT>",
                rows,
                id -> GenericRowData.of(id, new GenericArrayData(new int[elements])));
    }

    private static Session session(int rows, int repeats) {
        return session("n INT", rows, id -> GenericRowData.of(id, repeats));
    }

    private static Session session(String column, int rows, IntFunction<RowData> row) {
        return new Session(MILLRACE)
                .set("millrace.memory-budget", "32m")
                .setUp(
                        "CREATE TABLE t (id INT, %s) WITH (%s)"
                                .formatted(column, ProgrammedTable.options(rows, row)));
    }
}
