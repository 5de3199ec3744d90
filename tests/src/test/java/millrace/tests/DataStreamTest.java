package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that come from and go to DataStreams. Each result includes its record timestamp. */
public class DataStreamTest {
    private static final int ROWS = 2500;
    private static final String USER_OPERATOR = "the user's";

    private interface Program
            extends BiFunction<StreamTableEnvironment, DataStream<Row>, DataStream<Row>> {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id * 2, name FROM input WHERE MOD(id, 3) > 0",
                "SELECT id * 2, ts FROM input WHERE MOD(id, 3) > 0",
                "SELECT name, COUNT(*), SUM(id) FROM input GROUP BY name",
                """
                SELECT window_time, SUM(id)
                FROM TABLE(TUMBLE(TABLE input, DESCRIPTOR(ts), INTERVAL '1' SECOND))
                GROUP BY window_start, window_end, window_time"""
            })
    void aQueryBetweenTwoStreams(String query) throws Exception {
        Schema withTime =
                Schema.newBuilder()
                        .columnByMetadata("ts", DataTypes.TIMESTAMP_LTZ(3), "rowtime")
                        .watermark("ts", "SOURCE_WATERMARK()")
                        .build();
        assertSameAsStock(
                (tables, rows) -> {
                    tables.createTemporaryView("input", rows, withTime);
                    return tables.toChangelogStream(tables.sqlQuery(query));
                });
    }

    @Test
    void aChangelogStreamComesIn() throws Exception {
        assertSameAsStock(
                (tables, rows) -> {
                    DataStream<Row> changes =
                            rows.flatMap(DataStreamTest::insertAndUpdate).returns(rows.getType());
                    return tables.toChangelogStream(
                            tables.fromChangelogStream(changes)
                                    .groupBy($("name"))
                                    .select($("name"), $("id").max(), $("id").count()));
                });
    }

    @Test
    void inlineFunctionsKeepTheirFields() throws Exception {
        assertSameAsStock(
                (tables, rows) ->
                        tables.toDataStream(
                                tables.fromDataStream(rows)
                                        .select(
                                                call(new Prefix("<"), $("name")),
                                                call(new Prefix(">"), $("name")),
                                                $("id").plus(1))));
    }

    @Test
    void aStreamOperatorBetweenTwoQueries() throws Exception {
        assertSameAsStock(
                (tables, rows) -> {
                    Table filtered = tables.fromDataStream(rows).filter($("id").isGreater(9));
                    DataStream<Row> between =
                            tables.toDataStream(filtered).filter(row -> true).name(USER_OPERATOR);
                    return tables.toChangelogStream(
                            tables.fromDataStream(between)
                                    .groupBy($("name"))
                                    .select($("name"), $("id").sum()));
                });
    }

    @Test
    void plainObjectsAndKryoValuesAreStored() throws Exception {
        assertSameAsStock(
                (tables, rows) -> {
                    tables.createTemporaryView("parcels", rows.map(Parcel::of));
                    return tables.toChangelogStream(
                            tables.sqlQuery(
                                    """
                                    SELECT * FROM (
                                      SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY id DESC) AS rn
                                      FROM parcels)
                                    WHERE rn <= 2"""));
                });
    }

    @Test
    void aJobWithoutTablesIsUntouched() throws Exception {
        StreamExecutionEnvironment streams = Session.streams(MILLRACE, Map.of());
        StreamTableEnvironment.create(streams);

        List<Long> sums =
                streams.fromSequence(1, 4).keyBy(n -> n % 2).reduce(Long::sum).executeAndCollect(4);

        Job.justSubmitted().assertRunsOn(STOCK).close();
        assertThat(sums).containsExactly(1L, 2L, 4L, 6L);
    }

    private static void assertSameAsStock(Program program) throws Exception {
        Comparison.CHANGELOG.assertSame(run(STOCK, program), run(MILLRACE, program));
    }

    private static List<String> run(Engine engine, Program program) throws Exception {
        StreamExecutionEnvironment streams = Session.streams(engine, Map.of());
        DataStream<Row> rows =
                streams.fromSequence(1, ROWS)
                        .map(id -> Row.of(id, "name " + id % 17))
                        .returns(
                                Types.ROW_NAMED(
                                        new String[] {"id", "name"}, Types.LONG, Types.STRING))
                        .assignTimestampsAndWatermarks(
                                WatermarkStrategy.<Row>forMonotonousTimestamps()
                                        .withTimestampAssigner(
                                                (row, old) -> 7 * row.<Long>getFieldAs(0)));
        DataStream<String> lines =
                program.apply(StreamTableEnvironment.create(streams), rows)
                        .process(new WithTimestamp())
                        .name(USER_OPERATOR);
        List<String> result = new ArrayList<>();
        try (CloseableIterator<String> collected = lines.executeAndCollect();
                Job job = Job.justSubmitted().assertRunsOn(engine)) {
            assertThat(job.nativeOperators()).doesNotContain(USER_OPERATOR);
            collected.forEachRemaining(result::add);
        }
        return result;
    }

    private static void insertAndUpdate(Row row, Collector<Row> out) {
        long id = row.getFieldAs(0);
        out.collect(Row.ofKind(RowKind.INSERT, id, row.getField(1)));
        if (id % 3 == 0) {
            out.collect(Row.ofKind(RowKind.UPDATE_BEFORE, id, row.getField(1)));
            out.collect(Row.ofKind(RowKind.UPDATE_AFTER, -id, "moved"));
        }
    }

    private static final class WithTimestamp extends ProcessFunction<Row, String> {
        @Override
        public void processElement(Row row, Context context, Collector<String> out) {
            out.collect(Text.change(row) + " at " + context.timestamp());
        }
    }

    public static final class Prefix extends ScalarFunction {
        private final String prefix;

        Prefix(String prefix) {
            this.prefix = prefix;
        }

        public String eval(String text) {
            return prefix + text;
        }
    }

    /** A structured type with a class, holding a RAW value that only Kryo can serialize. */
    public static final class Parcel {
        public long id;
        public String name;
        public Label label;

        static Parcel of(Row row) {
            Parcel parcel = new Parcel();
            parcel.id = row.getFieldAs(0);
            parcel.name = row.getFieldAs(1);
            if (parcel.id % 5 != 0) {
                parcel.label = new Label();
                parcel.label.bits = BitSet.valueOf(new long[] {parcel.id});
            }
            return parcel;
        }
    }

    public static final class Label {
        public BitSet bits;

        @Override
        public String toString() {
            return "label " + bits;
        }
    }
}
