package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.ddl;
import static millrace.tests.delta.DeltaTables.filesEndingIn;
import static millrace.tests.delta.DeltaTables.insert;
import static millrace.tests.delta.DeltaTables.sample;
import static millrace.tests.delta.DeltaTables.startInsert;
import static millrace.tests.delta.DeltaTables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writing by primary key. */
class DeltaUpsertTest {
    private static final int CHANGES = 2000;

    @TempDir Path directory;

    /** Keys move between partitions, and the small buffer spreads each over several files. */
    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void endsWithTheLastRowOfEachKeyAcrossAFailure(Engine engine) throws Exception {
        Random random = new Random(7);
        List<RowData> changes = new ArrayList<>();
        Map<String, String> model = new HashMap<>();
        for (int n = 0; n < CHANGES; n++) {
            String key = "k" + random.nextInt(300);
            int value = random.nextInt(3) == 0 ? -1 : n;
            changes.add(GenericRowData.of(StringData.fromString(key), value));
            model.put(key, value < 0 ? null : "(<%s>, %d, %d)".formatted(key, value, value % 2));
        }
        Path table = directory.resolve("t");
        Session session =
                new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                        .set(Session.ONE_RESTART)
                        .set("parallelism.default", 2)
                        .setUp(
                                "CREATE TABLE changes (k STRING NOT NULL, v INT) WITH (%s)"
                                        .formatted(ProgrammedTable.options(CHANGES, changes::get)),
                                ddl(
                                        "t",
                                        "(k STRING PRIMARY KEY NOT ENFORCED, v INT, part INT) PARTITIONED BY (part)",
                                        table,
                                        "'sink.buffer-size' = '32 kb'"));
        Playback playback = session.holdAt(0.2);
        String upsert =
                """
                INSERT INTO t SELECT k, v, MOD(v, 2)
                FROM (SELECT k, LAST_VALUE(v) AS v FROM changes GROUP BY k) WHERE v >= 0""";
        try (Job job = startInsert(session, upsert)) {
            job.awaitHeld(playback);
            job.checkpoint();
            playback.holdAt(0.5);
            job.failOver(playback, 0.7);
            job.awaitEnd();
        }
        Lines.assertSame(
                model.values().stream().filter(Objects::nonNull).toList(),
                Python.run(
                        "import deltalake; emit(deltalake.DeltaTable(args[0]).to_pyarrow_table())",
                        table));
        assertThat(filesEndingIn(".json", table)).hasSize(4);
    }

    @ParameterizedTest
    @EnumSource
    void copiesOnlyTheFilesThatHaveItsKeysAndKeepsDeletedRowsDeleted(Engine engine)
            throws Exception {
        Path table = sample("vectors", directory);
        Session session =
                new Session(engine)
                        .setUp(
                                ddl("t", "(id BIGINT PRIMARY KEY NOT ENFORCED)", table),
                                "CREATE TABLE ids (id BIGINT NOT NULL) WITH (%s)"
                                        .formatted(
                                                ProgrammedTable.options(
                                                        4, i -> GenericRowData.of(i % 2L))));
        insert(session, "INSERT INTO t SELECT id + 3000 FROM ids");
        assertThat(
                        texts(session.run("SELECT * FROM t")).stream()
                                .mapToInt(Integer::parseInt)
                                .sorted())
                .containsExactlyElementsOf(
                        IntStream.range(0, 6000)
                                .filter(id -> id % 3 != 0 || id == 3000)
                                .boxed()
                                .toList());
        assertThat(Files.readString(DeltaTables.commit(table, 1)))
                .contains("\"remove\":{\"path\":\"b.parquet\"")
                .doesNotContain("\"a.parquet\"");
    }
}
