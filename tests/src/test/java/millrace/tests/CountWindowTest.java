package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.rowInterval;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.GroupWindow;
import org.apache.flink.table.api.Slide;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.Tumble;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows over counts of rows, which only the Table API has, also across savepoints. */
class CountWindowTest {
    private static final String QUERY = "SELECT * FROM windows";

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({"5, 5, false", "7, 3, false", "2, 5, false", "4, 2, true"})
    void goesFromStockToMillraceAndBack(long size, long slide, boolean firesEarly)
            throws Exception {
        List<String> changes = new ArrayList<>();
        Recording first = new Recording();
        String stock = savepoint(0.3, session(STOCK, size, slide, firesEarly), first);
        changes.addAll(Text.changes(first));

        Recording second = new Recording();
        Session restored = session(MILLRACE, size, slide, firesEarly);
        String ours = savepoint(0.7, restored.set(Snapshot.RESTORE_PATH, stock), second);
        changes.addAll(Text.changes(second));
        changes.addAll(
                Text.changes(
                        Snapshot.resume(ours, session(STOCK, size, slide, firesEarly), QUERY)));

        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK, size, slide, firesEarly).run(QUERY)), changes);
    }

    private String savepoint(double share, Session session, Recording sink) throws Exception {
        return Snapshot.CANONICAL_SAVEPOINT.takeAt(share, session, QUERY, sink, directory);
    }

    private static Session session(Engine engine, long size, long slide, boolean firesEarly) {
        Session session =
                new Session(engine)
                        .set("parallelism.default", 1)
                        .set("millrace.fallback", "fail")
                        .set("table.exec.emit.early-fire.enabled", firesEarly)
                        .set("table.exec.emit.early-fire.delay", "0 ms")
                        .setUp(
                                """
                                CREATE TABLE t (k INT, v INT, pt AS PROCTIME())
                                WITH ('connector' = 'generated', 'count' = '1000',
                                  'distinct' = 'k:10,v:6')""");
        GroupWindow window =
                size == slide
                        ? Tumble.over(rowInterval(size)).on($("pt")).as("w")
                        : Slide.over(rowInterval(size))
                                .every(rowInterval(slide))
                                .on($("pt"))
                                .as("w");
        Table windows =
                session.tables()
                        .from("t")
                        .window(window)
                        .groupBy($("k"), $("w"))
                        .select($("k"), $("v").sum(), $("v").count().distinct());
        session.tables().createTemporaryView("windows", windows);
        return session;
    }
}
