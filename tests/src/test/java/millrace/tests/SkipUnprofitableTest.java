package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;

import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which stateless queries between row edges the measured costs leave on Flink. */
class SkipUnprofitableTest {
    public static class Same extends ScalarFunction {
        public String eval(String text) {
            return text;
        }
    }

    private final Session session = new Session(MILLRACE).set("millrace.skip-unprofitable", true);

    @BeforeEach
    void createTable() {
        session.tables().createTemporarySystemFunction("same", Same.class);
        session.setUp(
                """
                CREATE TABLE t (id INT, a STRING, b STRING, tags ARRAY<INT>)
                WITH ('connector' = 'datagen')""");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    SELECT id + 1 FROM t                                  | fallback
                    SELECT a, b FROM t WHERE id > 5                       | fallback
                    SELECT CAST(id AS BIGINT), a FROM t                   | fallback
                    SELECT same(a) FROM t                                 | fallback
                    SELECT id, tag FROM t, UNNEST(tags) AS u(tag)         | fallback
                    SELECT a, b FROM t WHERE a LIKE '%x%'                 | fallback
                    SELECT a, b FROM t WHERE a LIKE '%x_y%'               | native
                    SELECT PRINTF(a, CAST(id AS DECIMAL(9, 2))) FROM t    | native
                    SELECT CAST(a AS TIMESTAMP(3)) FROM t                 | native
                    SELECT JSON_VALUE(a, '$.x'), b FROM t                 | native
                    SELECT id FROM t WHERE REGEXP(a, '[0-9]+x')           | native
                    SELECT same(JSON_VALUE(a, '$.x')) FROM t              | native
                    SELECT id, COUNT(*) FROM t GROUP BY id                | native
                    """)
    void aQueryRunsWhereItIsCheaper(String query, String verdict) {
        assertThat(verdictOn(query)).isEqualTo(verdict);
    }

    @Test
    void enoughFieldsOutweighACostlyFunction() {
        StringBuilder fields = new StringBuilder("a STRING");
        for (int i = 0; i < 200; i++) {
            fields.append(", c").append(i).append(" BIGINT");
        }
        session.setUp("CREATE TABLE wide (%s) WITH ('connector' = 'datagen')".formatted(fields));

        assertThat(verdictOn("SELECT REGEXP_EXTRACT(a, 'x+'), c0 FROM wide")).isEqualTo("native");
        assertThat(verdictOn("SELECT REGEXP_EXTRACT(a, 'x+') AS x, * FROM wide"))
                .isEqualTo("fallback");
    }

    @Test
    void theSavingsOfSmallFunctionsAddUp() {
        String once = "SELECT SUBSTRING(a, 2), id, tags FROM t";
        String often =
                "SELECT %sa%s, id, tags FROM t"
                        .formatted("SUBSTRING(".repeat(20), ", 2)".repeat(20));

        assertThat(verdictOn(once)).isEqualTo("fallback");
        assertThat(verdictOn(often)).isEqualTo("native");
    }

    @Test
    void theReasonGivesBothFiguresAndTheOption() {
        Explanation explanation = session.explain("SELECT id + 1 FROM t");

        assertThat(explanation.reasons())
                .singleElement()
                .asString()
                .containsPattern("about \\d+ ns a row against \\d+")
                .contains("millrace.skip-unprofitable");
    }

    private String verdictOn(String query) {
        Explanation explanation = session.explain(query);
        assertThat(explanation.reasons()).allMatch(reason -> reason.contains("skip-unprofitable"));
        return explanation.verdict();
    }
}
