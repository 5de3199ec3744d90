package millrace.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import millrace.runtime.lines.FlinkLine;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;

/**
 * One statement set that writes many Kafka tables, since a job costs far more than a table. Each
 * run has topics of its own.
 */
final class SinkJob {
    /** The filters put a native operator in front of every sink. */
    private static final String[] INPUTS = {
        """
        CREATE TABLE made (id INT, k INT, name STRING, amount DECIMAL(10, 2), tags ARRAY<STRING>,
          ts TIMESTAMP(3))
        WITH ('connector' = 'generated', 'count' = '1500', 'distinct' = 'k:40,name:90')""",
        """
        CREATE TABLE changed (id INT, name STRING, v BIGINT, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'generated', 'count' = '1500', 'retractions' = 'true')""",
        "CREATE VIEW events AS SELECT * FROM made WHERE id > 0",
        "CREATE VIEW changes AS SELECT * FROM changed WHERE id > 0"
    };

    /** What Flink itself determines of a topic's records. */
    enum Fixed {
        /** The keys, values and headers of each partition, in order. */
        ORDER,
        /** And their timestamps. */
        ORDER_AND_TIME,
        /** The same, in any order and any partition. */
        CONTENT
    }

    /**
     * In the options and the query, {@code $a} and {@code $b} name two topics, and {@code $} is
     * what only their names start with.
     */
    record Table(
            String name,
            int partitions,
            Fixed fixed,
            String columns,
            String options,
            String query) {}

    /** Counters are kept of a job named for them, and otherwise the gauges. */
    record Run(
            Map<String, List<String>> records,
            List<String> topology,
            List<String> lineage,
            Map<String, Long> counters,
            List<Long> rowsEncodedByFlink) {}

    private final List<Table> tables;
    private final String[] moreInputs;
    private final Map<String, String> options = new LinkedHashMap<>();

    /**
     * @param moreInputs statements that create them
     */
    SinkJob(List<Table> tables, String... moreInputs) {
        this.tables = tables;
        this.moreInputs = moreInputs;
        options.put("pipeline.name", StateGauges.JOB_NAME);
    }

    SinkJob set(Map<String, String> more) {
        options.putAll(more);
        return this;
    }

    /** Gives the session the views {@code events} and {@code changes}, of 1,500 rows each. */
    static Session withInputs(Session session) {
        return session.setUp(INPUTS);
    }

    /** Returns Millrace's run. */
    Run assertSameAsStock() throws Exception {
        Run stock = run(Engine.STOCK);
        Run actual = run(Engine.MILLRACE);
        for (Table table : tables) {
            try {
                (table.fixed == Fixed.CONTENT ? Comparison.BAG : Comparison.CHANGELOG)
                        .assertSame(stock.records.get(table.name), actual.records.get(table.name));
            } catch (AssertionError e) {
                throw new AssertionError(table.name + ": " + e.getMessage(), e);
            }
        }
        assertThat(actual.topology).isEqualTo(stock.topology);
        assertThat(actual.lineage).isEqualTo(stock.lineage);
        assertThat(actual.lineage.isEmpty()).isEqualTo(FlinkLine.V1_20.isRunning());
        assertThat(actual.counters).isEqualTo(stock.counters);
        return actual;
    }

    private Run run(Engine engine) throws Exception {
        Session session = withInputs(new Session(engine)).setUp(moreInputs).set(options);
        String runName = Kafka.freshName();
        Map<Table, List<Topic>> topics = new LinkedHashMap<>();
        StringBuilder statements = new StringBuilder("EXECUTE STATEMENT SET BEGIN\n");
        for (Table table : tables) {
            String stem = runName + "-" + table.name + "-";
            topics.put(table, create(session, table, stem));
            statements.append(
                    "INSERT INTO out_%s %s;\n".formatted(table.name, named(table.query, stem)));
        }
        session.tables().executeSql(statements + "END");
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            job.awaitEnd();
            Map<String, List<String>> records = new LinkedHashMap<>();
            for (Table table : tables) {
                records.put(table.name, read(table, topics.get(table)));
            }
            return new Run(
                    records,
                    job.topology(),
                    lineageOf(job, runName),
                    RecordCounters.peek(job),
                    StateGauges.read(job, "rowsEncodedByFlink"));
        }
    }

    private static List<Topic> create(Session session, Table table, String stem) throws Exception {
        List<Topic> topics = new ArrayList<>();
        topics.add(Kafka.shared().topic(stem + "a", table.partitions));
        if (table.query.contains("$b")) {
            topics.add(Kafka.shared().topic(stem + "b", table.partitions + 1));
        }
        session.setUp(
                "CREATE TABLE out_%s (%s) WITH ('properties.bootstrap.servers' = '%s', %s)"
                        .formatted(
                                table.name,
                                table.columns,
                                Kafka.shared().address(),
                                named(table.options, stem)));
        return topics;
    }

    /** Leaves the dollar sign in a nested class's name. */
    static String named(String sql, String stem) {
        return sql.replaceAll("(?<!\\w)\\$", stem);
    }

    private static List<String> read(Table table, List<Topic> topics) throws Exception {
        List<String> records = new ArrayList<>();
        for (Topic topic : topics) {
            for (Message message : topic.read()) {
                Message fixed =
                        switch (table.fixed) {
                            case ORDER_AND_TIME -> message;
                            case ORDER -> message.at(null);
                            case CONTENT -> message.at(null).inPartition(null);
                        };
                records.add(fixed + " of topic " + topics.indexOf(topic));
            }
        }
        return records;
    }

    private static List<String> lineageOf(Job job, String runName) {
        if (FlinkLine.V1_20.isRunning()) {
            return List.of(); // It has none.
        }
        return job.lineage().relations().stream()
                .map(
                        edge ->
                                edge.source().datasets().get(0).name()
                                        + edge.sink().datasets().stream()
                                                .map(
                                                        set ->
                                                                set.name()
                                                                        + set.namespace()
                                                                        + set.facets().keySet())
                                                .collect(Collectors.joining(", ", " -> ", "")))
                .map(line -> line.replace(runName, ""))
                .sorted()
                .toList();
    }
}
