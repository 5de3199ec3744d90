package millrace.tests.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.Row;

/**
 * A connector's table of {@link #COLUMNS}, as the recovery scenarios need to know it. It starts
 * empty and serves one scenario. Row number {@code n} has the id {@code n}.
 */
public final class LakeTable {
    /** There are three values of {@code part}, by which a table may be partitioned. */
    public static final String COLUMNS = "id BIGINT, name STRING, part STRING";

    /** The names of the scenarios' own tables start with this. */
    static final String SCAFFOLD = "scenario_";

    private final String name;
    private final List<String> statements;
    private final Map<String, String> options = new HashMap<>();
    private String scanHint = "";
    private String followHint = "";
    private boolean endless;
    private boolean atLeastOnce;
    private boolean rowEdge;

    /** Every job runs the statements, so they say IF NOT EXISTS of whatever a catalog keeps. */
    public LakeTable(String name, String... statements) {
        this.name = name;
        this.statements = List.of(statements);
    }

    /** The table options with which a streaming job reads what is there, and ends. */
    public LakeTable scanWith(String tableOptions) {
        scanHint = hint(tableOptions);
        return this;
    }

    /** The table options with which it reads what is there, and then whatever is added. */
    public LakeTable followWith(String tableOptions) {
        followHint = hint(tableOptions);
        return this;
    }

    /** Sets an option of every job, over the scenario's own. */
    public LakeTable set(String key, Object value) {
        options.put(key, value.toString());
        return this;
    }

    /** No scan of it ends, not even in batch mode. */
    public LakeTable endless() {
        endless = true;
        return this;
    }

    /** Its sink may repeat rows. */
    public LakeTable atLeastOnce() {
        atLeastOnce = true;
        return this;
    }

    /** It may take or give rows. Otherwise EXPLAIN must show that it does not. */
    public LakeTable withRowEdge() {
        rowEdge = true;
        return this;
    }

    public String name() {
        return name;
    }

    public List<String> statements() {
        return statements;
    }

    public Map<String, String> options() {
        return options;
    }

    public String scanned() {
        return name + scanHint;
    }

    public String followed() {
        return name + followHint;
    }

    /** Adds the rows from {@code from} up to {@code to} with stock Flink. */
    public void append(int from, int to) throws Exception {
        Session session = session(Engine.STOCK, Map.of()).setUp(source(from, to));
        try (Job job = start(session, insert())) {
            job.awaitEnd();
        }
    }

    /** Stock Flink must find the first {@code count} rows in the table, and no others. */
    public void assertHolds(int count) throws Exception {
        List<String> expected = new ArrayList<>();
        IntStream.range(0, count).forEach(id -> expected.add(Lines.of(row(id))));
        Recording found = new Recording();
        if (endless) {
            Session session = session(Engine.STOCK, Map.of());
            try (Job job = session.start("SELECT * FROM " + followed(), found)) {
                job.await("all rows", () -> Lines.of(found).stream().distinct().count() >= count);
            }
        } else {
            Session batch = session(Engine.STOCK, Map.of("execution.runtime-mode", "batch"));
            try (Job job = batch.start("SELECT * FROM " + name, found)) {
                job.awaitEnd();
            }
        }
        Lines.assertSame(expected, withoutAllowedRepeats(Lines.of(found)));
    }

    public List<String> withoutAllowedRepeats(List<String> lines) {
        return atLeastOnce ? lines.stream().distinct().toList() : lines;
    }

    public void assertNative(Explanation explanation) {
        assertThat(explanation.verdict()).as(explanation.text()).isEqualTo("native");
        assertThat(explanation.rowEdges()).allMatch(edge -> rowEdge || edge.contains(SCAFFOLD));
    }

    /** The row as a line of a CSV file, which needs no quotes. */
    public static String csv(int id) {
        Row row = row(id);
        return row.getField(0) + "," + row.getField(1) + "," + row.getField(2);
    }

    /** Takes checkpoints on request, and restarts once. */
    Session recoverableSession(Engine engine) {
        Map<String, String> recovery = new HashMap<>(Session.CHECKPOINTS_ON_REQUEST);
        recovery.putAll(Session.ONE_RESTART);
        return session(engine, recovery);
    }

    private Session session(Engine engine, Map<String, String> scenarioOptions) {
        Map<String, String> all = new HashMap<>(scenarioOptions);
        all.putAll(options);
        return new Session(engine, all).setUp(statements.toArray(String[]::new));
    }

    Job start(Session session, String insert) throws Exception {
        if (session.engine().isNative()) {
            assertNative(session.explain(insert));
        }
        return session.start(insert);
    }

    /** Declares what {@link #insert} reads. */
    static String source(int from, int to) {
        String rows =
                ProgrammedTable.options(
                        to - from,
                        i ->
                                GenericRowData.of(
                                        (long) from + i,
                                        StringData.fromString(row(from + i).getFieldAs(1)),
                                        StringData.fromString(row(from + i).getFieldAs(2))));
        return "CREATE TEMPORARY TABLE %sin (%s) WITH (%s)".formatted(SCAFFOLD, COLUMNS, rows);
    }

    /** The filter gives the job a native operator, whose batches reach the sink. */
    String insert() {
        return "INSERT INTO %s SELECT * FROM %sin WHERE id >= 0".formatted(name, SCAFFOLD);
    }

    private static Row row(int id) {
        return Row.of((long) id, "name" + id * 31 % 1009, "p" + id % 3);
    }

    private static String hint(String tableOptions) {
        return " /*+ OPTIONS(%s) */".formatted(tableOptions);
    }
}
