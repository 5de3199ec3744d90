package millrace.tests;

import static org.assertj.core.api.Assertions.assertThat;

import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A TTL that one input of a join is given expires that input's rows, and not the other's. */
class StateTtlTest {
    private static final String INSERT =
            "INSERT INTO pairs SELECT %s brief.k FROM brief JOIN lasting ON brief.k = lasting.k";

    enum Setting {
        HINT,
        COMPILED_PLAN
    }

    @ParameterizedTest
    @CsvSource({
        "HINT, STOCK, hashmap",
        "HINT, MILLRACE, hashmap",
        "HINT, MILLRACE, rocksdb",
        "COMPILED_PLAN, STOCK, hashmap",
        "COMPILED_PLAN, MILLRACE, rocksdb"
    })
    void onlyTheRowOfTheOtherInputFindsItsPartner(Setting setting, Engine engine, String backend)
            throws Exception {
        Recording sink = new Recording();
        Session session =
                new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                        .set("state.backend.type", backend)
                        .setUp(
                                table("brief", 1, 2),
                                table("lasting", 2, 1),
                                "CREATE TABLE pairs (k INT) WITH (%s)".formatted(sink.options()));
        Playback playback = session.holdAt(0.5);
        submit(setting, session);
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            job.awaitHeld(playback);
            job.checkpoint(); // Its barrier follows the first rows, and so the writes of their
            // state.
            long written = System.currentTimeMillis();
            job.await("a millisecond passed", () -> System.currentTimeMillis() > written);
            playback.release();
            job.awaitEnd();
        }

        assertThat(Text.changes(sink)).containsExactly("+I (2)");
    }

    private static void submit(Setting setting, Session session) {
        if (setting == Setting.HINT) {
            String hint = "/*+ STATE_TTL('brief' = '1ms', 'lasting' = '1d') */";
            session.tables().executeSql(INSERT.formatted(hint));
            return;
        }
        String plan = session.tables().compilePlanSql(INSERT.formatted("")).asJsonString();
        String edited = plan.replaceFirst("(\"ttl\" ?: ?)\"0 ms\"", "$1\"1 ms\"");
        assertThat(edited).isNotEqualTo(plan);
        session.tables().executePlan(PlanReference.fromJsonString(edited));
    }

    private static String table(String name, int first, int second) {
        return """
                CREATE TABLE %s (k INT) WITH ('connector' = 'inline', 'rows' = '{"k": %d}\n{"k": %d}')"""
                .formatted(name, first, second);
    }
}
