package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.FutureTask;
import millrace.tests.cases.Udfs;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The section that Millrace adds to EXPLAIN. */
class ExplainTest {
    /** The colon keeps it on Flink. */
    private static final String WITH_MATCH =
            """
            SELECT * FROM sales MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES B.id AS id
              PATTERN (`A:1` B) DEFINE B AS B.v > 9)""";

    private final Session session = Sales.session(MILLRACE);

    @ParameterizedTest
    @ValueSource(strings = {Sales.TOTALS, Sales.WITH_OVER, WITH_MATCH})
    void theSectionFollowsFlinksUnchangedOnes(String query) {
        Explanation explanation = session.explain(query);

        assertThat(explanation.flinkSections())
                .isEqualTo(Sales.session(STOCK).explain(query).text().strip());
        assertThat(explanation.text()).containsOnlyOnce(Explanation.HEADING);
        assertThat(explanation.verdict()).isIn("native", "fallback");
        assertThat(explanation.section().stream().skip(1))
                .allMatch(line -> line.matches("(reason|rows|jvm): \\S.*"));
    }

    @Test
    void aNativeQueryListsItsRowEdges() {
        Explanation explanation = session.explain(Sales.TOTALS);

        assertThat(explanation.verdict()).isEqualTo("native");
        assertThat(explanation.reasons()).isEmpty();
        assertThat(explanation.jvmParts()).isEmpty();
        assertThat(explanation.rowEdges()).as("from the source, and to the sink").hasSize(2);
    }

    @Test
    void aUserFunctionIsListedAndCausesNoFallback() {
        session.tables().createTemporarySystemFunction("mask", Udfs.Mask.class);
        Explanation explanation = session.explain("SELECT mask(name), id + 1 FROM sales");

        assertThat(explanation.verdict()).isEqualTo("native");
        assertThat(explanation.jvmParts()).singleElement().asString().containsIgnoringCase("mask");
    }

    @Test
    void aLineBreakInAnExpressionStaysOnItsLine() {
        session.tables().createTemporarySystemFunction("mask", Udfs.Mask.class);
        Explanation explanation = session.explain("SELECT mask(name || 'a\nreason: b') FROM sales");

        assertThat(explanation.jvmParts()).hasSize(1);
        assertThat(explanation.reasons()).isEmpty();
    }

    @Test
    void theLimitOnNestingIsAReason() throws Exception {
        String query = "SELECT id" + " - id".repeat(460) + " FROM sales";
        FutureTask<Explanation> explanation =
                new FutureTask<>(() -> Sales.session(MILLRACE).explain(query));
        // Flink's own planner may need more than the default stack for this.
        new Thread(null, explanation, "deep planner", 16 << 20).start();

        assertThat(explanation.get().reasons()).singleElement().asString().contains("limit is 900");
    }

    @Test
    void everyUnsupportedOperatorIsAReason() {
        Explanation explanation =
                session.explain("(" + Sales.WITH_OVER + ") UNION ALL (" + WITH_MATCH + ")");

        assertThat(explanation.verdict()).isEqualTo("fallback");
        assertThat(explanation.reasons())
                .anyMatch(reason -> reason.matches("(?i).*over.*"))
                .anyMatch(reason -> reason.matches("(?i).*match.*"));
    }

    @ParameterizedTest
    @CsvSource({"state.backend.type, forst, forst", "table.exec.async-state.enabled, true, async"})
    void anUnsupportedSettingIsAReason(String option, String value, String named) {
        session.set(option, value);
        Explanation explanation = session.explain(Sales.TOTALS);

        assertThat(explanation.verdict()).isEqualTo("fallback");
        assertThat(String.join("\n", explanation.reasons())).containsIgnoringCase(named);
    }

    @Test
    void everyWayToExplainEndsWithTheSection() {
        TableEnvironment tables = session.tables();
        session.setUp(
                "CREATE TABLE totals (k INT, n BIGINT, total BIGINT) WITH (%s)"
                        .formatted(new Recording().options()));
        String insert = "INSERT INTO totals " + Sales.TOTALS;

        List<String> texts =
                List.of(
                        tables.executeSql("EXPLAIN " + insert).collect().next().getFieldAs(0),
                        tables.explainSql(insert, ExplainDetail.JSON_EXECUTION_PLAN),
                        tables.explainSql(insert, ExplainDetail.CHANGELOG_MODE),
                        tables.sqlQuery(Sales.TOTALS).explain(),
                        tables.createStatementSet().addInsertSql(insert).explain(),
                        tables.compilePlanSql(insert).explain());

        for (String text : texts) {
            assertThat(new Explanation(text).section())
                    .startsWith("native")
                    .allMatch(line -> line.matches("native|rows: .*"));
        }
    }
}
