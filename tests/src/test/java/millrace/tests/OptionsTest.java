package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The millrace.* options. */
class OptionsTest {
    private static final String CHEAP = "SELECT id + 1 FROM sales";

    private final Session session = Sales.session(MILLRACE);

    @AfterEach
    void clearSystemProperties() {
        System.clearProperty("millrace.enabled");
        System.clearProperty("millrace.fallback");
    }

    @Test
    void enabledCanChangeBetweenQueries() throws Exception {
        session.set("millrace.enabled", false);
        assertThat(session.explain(Sales.TOTALS).text()).doesNotContainIgnoringCase("millrace");
        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isEmpty();

        session.set("millrace.enabled", true);
        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isNotEmpty();
    }

    @Test
    void byDefaultOneUnsupportedOperatorLeavesTheQueryOnFlink() throws Exception {
        assertThat(session.explain(Sales.WITH_OVER).verdict()).isEqualTo("fallback");
        assertThat(nativeOperatorsOfAnEqualRun(Sales.WITH_OVER)).isEmpty();
    }

    @Test
    void fallbackOperatorLeavesOnlyThatOperatorOnFlink() throws Exception {
        session.set("millrace.fallback", "operator");

        assertThat(session.explain(Sales.WITH_OVER).verdict()).isEqualTo("fallback");
        assertThat(nativeOperatorsOfAnEqualRun(Sales.WITH_OVER))
                .anyMatch(name -> name.startsWith("Calc"))
                .anyMatch(name -> name.startsWith("GroupAggregate"))
                .noneMatch(name -> name.startsWith("OverAggregate"));
    }

    @Test
    void fallbackFailRefusesTheQueryWithTheReason() throws Exception {
        String reason = session.explain(Sales.WITH_OVER).reasons().get(0);
        session.set("millrace.fallback", "fail");

        assertThatThrownBy(() -> session.tables().executeSql(Sales.WITH_OVER))
                .hasMessageContaining(reason);
        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"groupaggregate", "Rank;GroupAggregate", "[Rank, GroupAggregate]"})
    void aDisabledOperatorAloneStaysOnFlink(String names) throws Exception {
        session.set("millrace.fallback", "fail").set("millrace.disabled-operators", names);

        assertThat(session.explain(Sales.TOTALS).reasons())
                .containsExactly("GroupAggregate: it is named in millrace.disabled-operators");
        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS))
                .anyMatch(name -> name.startsWith("Calc"))
                .noneMatch(name -> name.startsWith("GroupAggregate"));
    }

    @Test
    void aDisabledSourceAndSinkExchangeRows(@TempDir Path folder) {
        session.set("millrace.disabled-operators", "source;sink")
                .setUp(
                        "CREATE TABLE f (k INT) WITH ('connector' = 'filesystem', 'format' = 'json',"
                                + " 'path' = '%s')".formatted(folder));

        assertThat(session.explain("INSERT INTO f SELECT k + 1 FROM f").rowEdges())
                .hasSize(2)
                .allMatch(edge -> edge.endsWith("is named in millrace.disabled-operators)"));
    }

    @Test
    void aDisabledFunctionAloneRunsInTheJvm() throws Exception {
        String query =
                "SELECT UPPER(name), SUM(ABS(v)) FROM sales WHERE v > 3 GROUP BY UPPER(name)";
        assertThat(session.explain(query).jvmParts()).isEmpty();
        session.set("millrace.disabled-functions", "upper;SUM");

        assertThat(session.explain(query).jvmParts())
                .satisfiesExactly(
                        part -> assertThat(part).contains("Calc: UPPER(name)"),
                        part -> assertThat(part).contains("GroupAggregate: SUM("));
        assertThat(nativeOperatorsOfAnEqualRun(query)).anyMatch(name -> name.startsWith("Calc"));
    }

    @Test
    void reportOnlyGivesTheVerdictAndRunsOnFlink(@TempDir Path folder) throws Exception {
        Path report = folder.resolve("report");
        session.set("millrace.report-only", true)
                .set("millrace.fallback", "fail")
                .set("millrace.report.file", report);

        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isEmpty();
        assertThat(nativeOperatorsOfAnEqualRun(Sales.WITH_OVER)).isEmpty();
        String start = "fallback\tmillrace.report-only is set; without it: ";
        assertThat(Files.readAllLines(report))
                .containsExactly(
                        start + "native",
                        start + "fallback: OverAggregate: the frame's bound is out of range");
    }

    @Test
    void aJobOnForStRunsOnFlink() throws Exception {
        session.set("state.backend.type", "forst");

        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isEmpty();
    }

    @Test
    void aJobWithAsynchronousStateRunsOnFlink() throws Exception {
        session.set("table.exec.async-state.enabled", true);

        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isEmpty();
    }

    @Test
    void anOperatorWithoutAnAsynchronousFormStaysNative() throws Exception {
        session.set("table.exec.async-state.enabled", true);
        String query = "SELECT k, COUNT(DISTINCT k + 1) FROM sales GROUP BY k";

        assertThat(nativeOperatorsOfAnEqualRun(query)).isNotEmpty();
    }

    @Test
    void byDefaultOnlyACheapStatelessQueryStaysOnFlink() {
        Configuration defaults = Session.configuration(MILLRACE, Map.of());
        defaults.removeKey("millrace.skip-unprofitable");
        TableEnvironment tables = TableEnvironment.create(defaults);
        tables.executeSql(Sales.TABLE);
        Explanation cheap = new Explanation(tables.explainSql(CHEAP));

        assertThat(cheap.verdict()).isEqualTo("fallback");
        assertThat(cheap.reasons()).hasSize(1);
        assertThat(new Explanation(tables.explainSql(Sales.TOTALS)).verdict()).isEqualTo("native");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void skipUnprofitableDecidesWhereACheapQueryRuns(boolean skip) throws Exception {
        session.set("millrace.skip-unprofitable", skip);

        assertThat(nativeOperatorsOfAnEqualRun(CHEAP).isEmpty()).isEqualTo(skip);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 4096})
    void theBatchSizeChangesNoResult(int size) throws Exception {
        session.set("millrace.batch-size", size);

        assertThat(nativeOperatorsOfAnEqualRun(Sales.TOTALS)).isNotEmpty();
    }

    @Test
    void theReportHasALineForEachJobThatComputes(@TempDir Path directory) throws Exception {
        Path report = directory.resolve("it's a \"report\" 100%.txt");
        Files.writeString(report, "earlier\n");
        session.set("millrace.report.file", report);

        String reason = session.explain(Sales.WITH_OVER).reasons().get(0);
        nativeOperatorsOfAnEqualRun(Sales.TOTALS);
        nativeOperatorsOfAnEqualRun("SELECT * FROM sales");
        nativeOperatorsOfAnEqualRun(Sales.WITH_OVER);
        session.set("millrace.enabled", false);
        nativeOperatorsOfAnEqualRun(Sales.TOTALS);

        assertThat(Files.readAllLines(report))
                .containsExactly("earlier", "native", "fallback\t" + reason);
    }

    @Test
    void aCompiledPlanIsReportedWhenItRuns(@TempDir Path directory) throws Exception {
        Path report = directory.resolve("report");
        session.set("millrace.report.file", report)
                .setUp(
                        "CREATE TABLE totals (k INT, n BIGINT, total BIGINT) WITH (%s)"
                                .formatted(new Recording().options()));

        var plan = session.tables().compilePlanSql("INSERT INTO totals " + Sales.TOTALS);
        plan.explain();
        assertThat(report).doesNotExist();

        plan.execute();
        Job.justSubmitted().assertRunsOn(MILLRACE).awaitEnd();
        assertThat(Files.readAllLines(report)).containsExactly("native");
    }

    @Test
    void aSystemPropertySuppliesTheDefault() {
        System.setProperty("millrace.enabled", "false");
        Session started = Sales.session(MILLRACE);
        assertThat(started.explain(Sales.TOTALS).hasSection()).isFalse();

        started.set("millrace.enabled", true);
        assertThat(started.explain(Sales.TOTALS).verdict()).isEqualTo("native");
    }

    @Test
    void aMistypedSystemPropertyIsRefusedByName() {
        System.setProperty("millrace.fallback", "sometimes");

        assertThatThrownBy(() -> Sales.session(MILLRACE).explain(Sales.TOTALS))
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll("millrace.fallback", "sometimes");
    }

    @ParameterizedTest
    @CsvSource({
        "millrace.enabled, maybe",
        "millrace.fallback, sometimes",
        "millrace.skip-unprofitable, 2",
        "millrace.report-only, yes",
        "millrace.memory-budget, plenty",
        "millrace.batch-size, many",
        "millrace.batch-size, 0",
        "millrace.batch-size, 4097"
    })
    void aMistypedValueIsRefusedByName(String option, String value) {
        session.set(option, value);

        assertThatThrownBy(() -> session.tables().executeSql(Sales.TOTALS))
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll(option, value);
    }

    /** Runs the query, checks its result against stock's, and tells what ran natively. */
    private List<String> nativeOperatorsOfAnEqualRun(String query) throws Exception {
        Recording sink = new Recording();
        session.tables().sqlQuery(query).executeInsert(sink.descriptor());
        try (Job job = Job.justSubmitted()) {
            job.awaitEnd();
            Comparison.FINAL.assertSame(
                    Text.changes(Sales.session(STOCK).run(query)), Text.changes(sink));
            return job.nativeOperators();
        }
    }
}
