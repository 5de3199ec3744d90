package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.commit;
import static millrace.tests.delta.DeltaTables.ddl;
import static millrace.tests.delta.DeltaTables.failure;
import static millrace.tests.delta.DeltaTables.filesEndingIn;
import static millrace.tests.delta.DeltaTables.insert;
import static millrace.tests.delta.DeltaTables.sample;
import static millrace.tests.delta.DeltaTables.startInsert;
import static millrace.tests.delta.DeltaTables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Await;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.Python;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.data.GenericRowData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Appending to tables, alone and among other writers. */
class DeltaSinkTest {
    private static final String SCHEMA = "(id BIGINT, part STRING)";
    private static final String COPY = "INSERT INTO t SELECT id, CAST(id AS STRING) FROM numbers";

    @TempDir Path directory;

    private Path table;

    @BeforeEach
    void locate() {
        table = directory.resolve("t");
    }

    @Test
    @Tag("long")
    void jobsThatShareATableLoseAndRepeatNothing() throws Exception {
        String ddl =
                ddl(
                        "t",
                        SCHEMA,
                        table,
                        "'delta.checkpointInterval' = '2'",
                        "'sink.parallelism' = '2'");
        List<Job> jobs = new ArrayList<>();
        List<Playback> playbacks = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            Session session = session(engine, 100, ddl).set(Session.CHECKPOINTS_ON_REQUEST);
            playbacks.add(session.holdAt(0.25));
            jobs.add(startInsert(session, COPY));
        }
        try (Job first = jobs.get(0);
                Job second = jobs.get(1)) {
            for (double share : List.of(0.25, 0.5, 0.5, 0.75)) {
                playbacks.forEach(playback -> playback.holdAt(share));
                first.awaitHeld(playbacks.get(0));
                second.awaitHeld(playbacks.get(1));
                Await.result(
                        CompletableFuture.allOf(first.startCheckpoint(), second.startCheckpoint()));
            }
            playbacks.forEach(Playback::release);
            first.awaitEnd();
            second.awaitEnd();
        }
        // The same statement again, without state.
        Session batch = new Session(Engine.STOCK, Map.of("execution.runtime-mode", "batch"));
        String numbers =
                "'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '99'";
        batch.setUp(
                "CREATE TABLE numbers (id BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '100', %s)"
                        .formatted(numbers),
                ddl);
        insert(batch, COPY);

        assertThat(filesEndingIn(".json", table))
                .as("a version for each checkpoint with rows")
                .hasSize(10);
        assertThat(filesEndingIn(".checkpoint.parquet", table)).isNotEmpty();
        Files.delete(commit(table, 0));
        Files.delete(commit(table, 1));
        assertThat(
                        Python.run(
                                """
                                from collections import Counter
                                from deltalake import DeltaTable
                                ids = Counter(DeltaTable(args[0]).to_pyarrow_table()['id'].to_pylist())
                                print(len(ids), set(ids.values()))
                                """,
                                table))
                .containsExactly("100 {3}");
    }

    @ParameterizedTest
    @EnumSource
    void writesUnderColumnMapping(Engine engine) throws Exception {
        String schema = "(l ARRAY<BIGINT>, r ROW<x INT, y STRING>, `a part` STRING, id BIGINT)";
        Session session =
                session(engine, 1, ddl("by_id", schema, sample("mapped_id", directory)))
                        .setUp(
                                ddl(
                                        "by_name",
                                        schema,
                                        table,
                                        "'delta.columnMapping.mode' = 'name'"));
        String rows = "SELECT ARRAY[id], ROW(2, 'b'), 'q', id FROM numbers;";
        insert(
                session,
                "EXECUTE STATEMENT SET BEGIN INSERT INTO by_id %s INSERT INTO by_name %1$s END"
                        .formatted(rows));
        assertThat(
                        texts(
                                DeltaTables.read(
                                        session,
                                        "SELECT * FROM by_id UNION ALL SELECT * FROM by_name")))
                .containsExactlyInAnyOrder(
                        "null, +I[4, five], p, 1", "[0], +I[2, b], q, 0", "[0], +I[2, b], q, 0");
        assertThat(Files.readString(commit(table, 1))).contains("col-").doesNotContain("a part");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void rollsFilesAndKeepsToItsLimits(Engine engine) throws Exception {
        Session session =
                session(
                        engine,
                        20_000,
                        ddl(
                                "t",
                                SCHEMA + " PARTITIONED BY (part)",
                                table,
                                "'sink.file-size' = '8 kb'",
                                "'sink.buffer-size' = '256 kb'",
                                "'sink.max-open-files' = '3'",
                                "'sink.compression' = 'zstd'"));
        insert(
                session,
                "INSERT INTO t SELECT id, CASE WHEN id < 10 THEN REPEAT('a', CAST(MOD(id, 5) AS INT))"
                        + " ELSE CAST(MOD(id, 2) AS STRING) END FROM numbers");
        assertThat(filesEndingIn(".parquet", table.resolve("part=0")).size()).isGreaterThan(1);
        assertThat(texts(session.run("SELECT id FROM t"))).hasSize(20_000).doesNotHaveDuplicates();
        assertThat(texts(session.run("SELECT id FROM t WHERE part IS NULL")))
                .containsExactlyInAnyOrder("0", "5");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void keepsAThousandPartitionsOpen(Engine engine) throws Exception {
        Session session =
                session(engine, 50_000, ddl("t", SCHEMA + " PARTITIONED BY (part)", table));
        insert(session, "INSERT INTO t SELECT id, CAST(MOD(id, 1000) AS STRING) FROM numbers");
        assertThat(filesEndingIn(".parquet", table)).hasSize(1000);
        assertThat(
                        texts(
                                DeltaTables.read(
                                        session,
                                        "SELECT id FROM t WHERE MOD(id, 1000) = CAST(part AS INT)")))
                .hasSize(50_000)
                .doesNotHaveDuplicates();
    }

    /** Another writer commits changed metadata while the job has files that are not committed. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    STOCK    | "long"      | "string"        | the column id is now of the type STRING
                    MILLRACE | "part"      | "other"         | the column part is gone
                    MILLRACE | true        | false           | the column id is now NOT NULL
                    STOCK    | "metadata"  | "metadata":{}},{"name":"more","type":"date","nullable":true,"metadata" |
                    """)
    void checksItsFilesAgainstAChangedSchema(Engine engine, String was, String is, String message)
            throws Exception {
        Session session = session(engine, 10, ddl("t", SCHEMA, table));
        Playback playback = session.holdAt(0.5);
        try (Job job = startInsert(session, COPY)) {
            job.awaitHeld(playback);
            String metadata =
                    Files.readAllLines(commit(table, 0)).stream()
                            .filter(line -> line.startsWith("{\"metaData\""))
                            .findAny()
                            .orElseThrow();
            Files.writeString(
                    commit(table, 1),
                    metadata.replaceFirst(
                            Pattern.quote(was.replace("\"", "\\\"")),
                            Matcher.quoteReplacement(is.replace("\"", "\\\""))));
            playback.release();
            if (message == null) {
                job.awaitEnd();
                assertThat(texts(session.run("SELECT id FROM t"))).hasSize(10);
            } else {
                assertThat(failure(job)).contains("Another writer has changed the schema", message);
                assertThat(commit(table, 2)).doesNotExist();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void commitsNothingOfAJobWithABadRow(Engine engine) throws Exception {
        Session session =
                session(
                                engine,
                                9,
                                ddl(
                                        "t",
                                        "(id BIGINT NOT NULL, part STRING NOT NULL) PARTITIONED BY (part)",
                                        table))
                        .setUp(ddl("lenient", SCHEMA, table));
        assertThat(
                        failure(
                                session,
                                "INSERT INTO t SELECT COALESCE(id, 0), IF(id = 5, '', 'a') FROM numbers"))
                .contains("empty value in the partition column part");
        assertThat(failure(session, "INSERT INTO lenient SELECT NULLIF(id, 5), 'a' FROM numbers"))
                .containsPattern("(?i)NULL.* id|id.* NULL");
        assertThat(commit(table, 1)).doesNotExist();
        assertThat(filesEndingIn(".parquet", table)).isEmpty();
    }

    /** A savepoint commits nothing, so the job that restores it does, and only the first. */
    @Test
    void commitsTheFilesOfASavepointOnceAndOnlyIfTheyExist() throws Exception {
        Session session = session(Engine.MILLRACE, 10, ddl("t", SCHEMA, table));
        Playback playback = session.holdAt(0.5);
        String savepoint;
        try (Job job = startInsert(session.set(Session.CHECKPOINTS_ON_REQUEST), COPY)) {
            job.awaitHeld(playback);
            savepoint = job.savepoint(directory.resolve("state"), SavepointFormatType.CANONICAL);
        }
        playback.release();
        session.set("execution.state-recovery.path", savepoint);
        Path pending = filesEndingIn(".parquet", table).get(0);
        Path aside = Files.move(pending, directory.resolve("aside"));
        assertThat(failure(session, COPY)).contains("was deleted before it was committed");
        assertThat(commit(table, 1)).doesNotExist();

        Files.move(aside, pending);
        insert(session, COPY);
        insert(session, COPY);
        Session reader = new Session(Engine.STOCK).setUp(ddl("t", SCHEMA, table));
        assertThat(String.join("", texts(reader.run("SELECT id FROM t"))))
                .isEqualTo("012345678956789");
        assertThat(commit(table, 4)).doesNotExist();
    }

    @Test
    @Tag("long")
    void reachesOtherFileSystemsThroughHadoop() throws Exception {
        String mount =
                "'hadoop.fs.viewfs.mounttable.default.link./lake' = '%s'"
                        .formatted(directory.toUri());
        String ddl =
                ddl(
                                "t",
                                SCHEMA + " PARTITIONED BY (part)",
                                table,
                                mount,
                                "'delta.checkpointInterval' = '1'")
                        .replace(table.toString(), "viewfs:///lake/t");
        Session session = session(Engine.MILLRACE, 2, ddl);
        insert(session, "INSERT INTO t SELECT id, 'a/b %' FROM numbers");
        assertThat(filesEndingIn(".checkpoint.parquet", table)).hasSize(1);
        assertThat(texts(DeltaTables.read(session, "SELECT * FROM t")))
                .containsExactly("0, a/b %", "1, a/b %");
    }

    @Test
    void namesWhatIsWrongWithATable() throws Exception {
        Path history = sample("history", directory);
        assertRefused("(id BIGINT)", sample("future", directory), "timeMachine");
        assertRefused("(id BIGINT)", sample("checked", directory), "checkConstraints");
        assertRefused(
                "(id BIGINT PRIMARY KEY NOT ENFORCED)",
                sample("append_only", directory),
                "feature appendOnly");
        assertRefused("(id BIGINT)", history, "the table's column extra is not declared");
        assertRefused(
                "(id INT, extra STRING)", history, "declared as INT, but the table has BIGINT");
        assertRefused("(id BIGINT, extra STRING, more INT)", history, "no column more");
        assertRefused(
                "(id BIGINT, extra STRING) PARTITIONED BY (extra)",
                history,
                "partitioned by [], not by [extra]");
        assertRefused("(t TIME)", table, "Delta has no type for TIME(0), which the column t has");
        assertRefused("(a ARRAY<TIMESTAMP(9)>)", table, "Its timestamps have 6 digits");
        assertRefused(
                "(id INT) PARTITIONED BY (id)", table, "a column that is no partition column");

        Session session = session(Engine.MILLRACE, 1, ddl("t", SCHEMA, table));
        assertThat(failure(session, "INSERT INTO t SELECT COUNT(*), 'a' FROM numbers"))
                .contains("declare a PRIMARY KEY");
        assertThat(session.explain(COPY).verdict()).isEqualTo("native");
        assertThat(table).doesNotExist();
    }

    private static void assertRefused(String schema, Path table, String message) throws Exception {
        Session session =
                new Session(Engine.MILLRACE)
                        .setUp(
                                ddl("t", schema, table),
                                "CREATE TABLE src WITH ('connector' = 'datagen') LIKE t (EXCLUDING ALL)");
        assertThat(failure(session, "INSERT INTO t SELECT * FROM src")).contains(message);
    }

    private static Session session(Engine engine, int count, String ddl) {
        String rows = ProgrammedTable.options(count, id -> GenericRowData.of((long) id));
        return new Session(engine)
                .setUp("CREATE TABLE numbers (id BIGINT) WITH (" + rows + ")", ddl);
    }
}
