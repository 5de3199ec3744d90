package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Function;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the edges may do with a source's rows, and what a sink may do with ours. */
class RowAccessTest {
    private static final int ROWS = 5000;
    private static final Object UNREADABLE = new Object();

    /** Without object reuse, Flink itself copies every field between two operators. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k + 1, name FROM t WHERE k > 2",
                "SELECT person.age, person.home.city FROM t",
                "SELECT k FROM t WHERE person.home IS NOT NULL",
                "SELECT person.home.city, SUM(person.age) FROM t GROUP BY person.home.city",
                "SELECT person.age + 1, name FROM timed",
                """
                SELECT window_end, MAX(person.age)
                FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' SECOND))
                GROUP BY window_start, window_end"""
            })
    void onlyTheFieldsThatTheQueryReadsAreTouched(String query) throws Exception {
        assertSameAsStock(query, RowAccessTest::withUnreadableFields);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT name, id + 1 FROM t",
                "SELECT name, COUNT(*), MAX(id) FROM t GROUP BY name",
                "SELECT * FROM t UNION ALL SELECT id, name FROM t WHERE id < 0"
            })
    void aSourceMayOverwriteItsRow(String query) throws Exception {
        BinaryRowData row = new BinaryRowData(2);
        BinaryRowWriter writer = new BinaryRowWriter(row, 100);
        String options =
                ProgrammedTable.options(
                        ROWS,
                        index -> {
                            writer.reset();
                            writer.writeInt(0, index);
                            writer.writeString(
                                    1, StringData.fromString("not inline " + index % 97));
                            writer.complete();
                            return row;
                        });

        assertSameAsStock(
                query,
                engine ->
                        new Session(engine)
                                .set("pipeline.object-reuse", true)
                                .setUp(
                                        "CREATE TABLE t (id INT, name STRING) WITH (%s)"
                                                .formatted(options)));
    }

    /** A recording reads its rows after the job has ended, when every batch has been freed. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSinkMayKeepItsRowsOrUnderObjectReuseTheirCopies(boolean reuse) throws Exception {
        String table =
                """
                CREATE TABLE t (id INT, name STRING, bin BYTES, wide DECIMAL(38, 2), tags ARRAY<STRING>,
                  dict MAP<STRING, ARRAY<INT>>, part ROW<s STRING, t TIMESTAMP(9)>, doc VARIANT)
                WITH ('connector' = 'generated', 'count' = '%d')"""
                        .formatted(ROWS);

        assertSameAsStock(
                "SELECT *, name || '!' FROM t WHERE MOD(id, 9) > 0",
                engine -> new Session(engine).set("pipeline.object-reuse", reuse).setUp(table));
    }

    private static void assertSameAsStock(String query, Function<Engine, Session> session)
            throws Exception {
        List<String> stock = Text.changes(session.apply(STOCK).run(query));
        Comparison.CHANGELOG.assertSame(stock, Text.changes(session.apply(MILLRACE).run(query)));
    }

    /** Stock Flink copies a nested row whole, so it gets NULL in place of the unreadable fields. */
    private static Session withUnreadableFields(Engine engine) {
        Object unread = engine.isNative() ? UNREADABLE : null;
        String table =
                """
                CREATE TABLE t (secret STRING, k INT, name STRING, tags ARRAY<INT>, ts TIMESTAMP(3),
                  person ROW<notes MAP<INT, INT>, age INT, home ROW<street STRING, city STRING>>)
                WITH (%s, 'rows-per-watermark' = '0')"""
                        .formatted(ProgrammedTable.options(ROWS, index -> row(index, unread)));
        return new Session(engine)
                .set("pipeline.object-reuse", true)
                .setUp(table, "CREATE TABLE timed (WATERMARK FOR ts AS ts) LIKE t");
    }

    private static RowData row(int index, Object unread) {
        RowData home =
                index % 7 == 0 ? null : guarded(unread, StringData.fromString("city " + index % 5));
        return guarded(
                unread,
                index % 10,
                StringData.fromString("name " + index),
                unread,
                TimestampData.fromEpochMillis(index),
                index % 11 == 0 ? null : guarded(unread, index % 90, home));
    }

    /** A row whose getters, isNullAt among them, throw for the fields that are UNREADABLE. */
    private static RowData guarded(Object... fields) {
        RowData row = GenericRowData.of(fields);
        return (RowData)
                Proxy.newProxyInstance(
                        RowData.class.getClassLoader(),
                        new Class<?>[] {RowData.class},
                        (proxy, method, arguments) -> {
                            if (arguments != null
                                    && arguments[0] instanceof Integer position
                                    && fields[position] == UNREADABLE) {
                                throw new IllegalStateException(
                                        method.getName() + " touched the unread field " + position);
                            }
                            return method.invoke(row, arguments);
                        });
    }
}
