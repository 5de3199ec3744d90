package millrace.tests.harness;

import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** One table environment on the shared cluster, used as the SQL client would use it. */
public final class Session {
    /** Without the pause, the first periodic checkpoint would come at a random time. */
    public static final Map<String, String> CHECKPOINTS_ON_REQUEST =
            Map.of(
                    "execution.checkpointing.interval",
                    "1 d",
                    "execution.checkpointing.min-pause",
                    "1 d",
                    "execution.checkpointing.dir",
                    Path.of("target", "checkpoints").toUri().toString());

    public static final Map<String, String> ONE_RESTART =
            Map.of(
                    "restart-strategy.type", "fixed-delay",
                    "restart-strategy.fixed-delay.attempts", "1",
                    "restart-strategy.fixed-delay.delay", "0 ms");

    private static final Pattern SET = Pattern.compile("(?is)SET\\s+'([^']+)'\\s*=\\s*'([^']*)'");

    private final Engine engine;
    private final TableEnvironment tables;

    public Session(Engine engine) {
        this(engine, Map.of());
    }

    public Session(Engine engine, Map<String, String> options) {
        this.engine = engine;
        this.tables =
                TableEnvironment.create(
                        EnvironmentSettings.newInstance()
                                .withConfiguration(configuration(engine, options))
                                .build());
    }

    /** Millrace's, with connectors from this class loader. */
    public static TableEnvironment tablesBelow(ClassLoader loader) {
        return TableEnvironment.create(
                EnvironmentSettings.newInstance()
                        .withConfiguration(configuration(Engine.MILLRACE, Map.of()))
                        .withClassLoader(loader)
                        .build());
    }

    /** Cheap queries run natively too, unless {@code options} says otherwise. */
    public static Configuration configuration(Engine engine, Map<String, String> options) {
        Configuration configuration =
                Configuration.fromMap(
                        Map.of(
                                "execution.target", SharedClusterExecutor.TARGET,
                                "parallelism.default", "1",
                                "table.local-time-zone", "UTC",
                                "restart-strategy.type", "none",
                                "table.exec.sink.require-on-conflict", "false",
                                "millrace.skip-unprofitable", "false"));
        if (!engine.isNative()) {
            configuration.setString("millrace.enabled", "false");
        }
        options.forEach(configuration::setString);
        return configuration;
    }

    public static StreamExecutionEnvironment streams(Engine engine, Map<String, String> options) {
        return new StreamExecutionEnvironment(configuration(engine, options));
    }

    public Engine engine() {
        return engine;
    }

    public TableEnvironment tables() {
        return tables;
    }

    public Session set(String key, Object value) {
        tables.getConfig().set(key, value.toString());
        return this;
    }

    public Session set(Map<String, String> options) {
        options.forEach(this::set);
        return this;
    }

    /** Executes DDL and SET statements. */
    public Session setUp(String... statements) {
        for (String statement : statements) {
            Matcher set = SET.matcher(statement);
            if (set.matches()) {
                set(set.group(1), set.group(2));
            } else {
                tables.executeSql(statement);
            }
        }
        return this;
    }

    /** Holds the test sources of the queries that follow at this share of their rows. */
    public Playback holdAt(double share) {
        Playback playback = new Playback(share);
        set(Playback.ID.key(), playback.id());
        return playback;
    }

    public Explanation explain(String sql) {
        return new Explanation(tables.explainSql(sql));
    }

    /** Starts a query, and asserts that it runs on this session's engine. */
    public Job start(String query, Recording sink) throws Exception {
        tables.sqlQuery(query).executeInsert(sink.descriptor());
        return Job.justSubmitted().assertRunsOn(engine);
    }

    /** The same for a statement that has its own sinks. */
    public Job start(String statement) throws Exception {
        tables.executeSql(statement);
        return Job.justSubmitted().assertRunsOn(engine);
    }

    /** Runs a query to its end on this session's engine. */
    public Recording run(String query) throws Exception {
        Recording sink = new Recording();
        try (Job job = start(query, sink)) {
            job.awaitEnd();
        }
        return sink;
    }
}
