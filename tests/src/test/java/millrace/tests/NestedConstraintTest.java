package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sink's constraints within rows and collections drop, trim and fail as stock's do. */
class NestedConstraintTest {
    private static final int ROWS = 2000;

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "pair; ROW<n INT NOT NULL, s CHAR(3)>; ROWS; DROP; TRIM_PAD",
                "pair; ROW<n INT NOT NULL, s STRING>; ROWS; ERROR; IGNORE",
                "pairs; ARRAY<ROW<n INT NOT NULL, s STRING>>; ROWS_AND_COLLECTIONS; DROP; IGNORE",
                "pairs; ARRAY<ROW<n INT NOT NULL, s VARCHAR(3)>>; ROWS_AND_COLLECTIONS; DROP; ERROR",
                "grid; ARRAY<ARRAY<INT NOT NULL>>; ROWS_AND_COLLECTIONS; ERROR; IGNORE",
                "named; MAP<INT, INT NOT NULL>; ROWS_AND_COLLECTIONS; ERROR; IGNORE"
            })
    void theSinkGetsStocksRows(
            String shape, String type, String depth, String notNull, String length)
            throws Exception {
        Map<String, String> options =
                Map.of(
                        "table.exec.sink.nested-constraint-enforcer", depth,
                        "table.exec.sink.not-null-enforcer", notNull,
                        "table.exec.sink.type-length-enforcer", length);
        List<String> stock = outcome(new Session(STOCK, options), shape, type);

        assertThat(stock).hasSizeBetween(200, ROWS - 1);
        Comparison.CHANGELOG.assertSame(
                stock, outcome(new Session(MILLRACE, options), shape, type));
    }

    @Test
    void aMapThatFlinkMisreadsIsLeftToIt() {
        String columns = "(v ARRAY<MAP<STRING, INT>>)";
        Session session =
                new Session(MILLRACE)
                        .set("table.exec.sink.nested-constraint-enforcer", "ROWS_AND_COLLECTIONS")
                        .setUp(
                                "CREATE TABLE t %s WITH ('connector' = 'generated', 'count' = '1')"
                                        .formatted(columns),
                                "CREATE TABLE sink %s WITH (%s)"
                                        .formatted(columns, new Recording().options()));

        assertThat(session.explain("INSERT INTO sink SELECT * FROM t").reasons())
                .singleElement()
                .asString()
                .contains("checking the entries of a MAP");
    }

    /** The changes, and then the root cause with its message if the job failed. */
    private static List<String> outcome(Session session, String shape, String type)
            throws Exception {
        Recording sink = new Recording();
        session.setUp(
                "CREATE TABLE t (id INT, v %s) WITH (%s)"
                        .formatted(type, ProgrammedTable.options(ROWS, id -> row(id, shape))),
                "CREATE TABLE sink (id INT, v %s) WITH (%s)".formatted(type, sink.options()),
                "INSERT INTO sink SELECT * FROM t");
        try (Job job = Job.justSubmitted().assertRunsOn(session.engine())) {
            String end = job.awaitFailure().map(Text::rootCause).orElse("");
            List<String> lines = new ArrayList<>(Text.changes(sink));
            lines.add(end);
            return lines;
        }
    }

    /** Nothing before the sink holds a source's values to their type. */
    private static RowData row(int id, String shape) {
        Object value =
                switch (shape) {
                    case "pair" -> pair(id);
                    case "pairs" -> array(pair(1), null, pair(id), pair(id - 1));
                    case "grid" -> array(array(), null, array(1, number(id)));
                    default -> new GenericMapData(Collections.singletonMap(1, number(id)));
                };
        return GenericRowData.of(id, id % 10 == 0 ? null : value);
    }

    private static GenericRowData pair(int id) {
        return GenericRowData.of(number(id), StringData.fromString(Integer.toString(id)));
    }

    private static Integer number(int id) {
        return id > 300 && id % 7 == 0 ? null : id;
    }

    private static GenericArrayData array(Object... elements) {
        return new GenericArrayData(elements);
    }
}
