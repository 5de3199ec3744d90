package millrace.cli.bench;

import static millrace.cli.bench.KafkaJobRunner.whyNotNative;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KafkaJobRunnerTest {
    private static final String PLAN = "== Optimized Execution Plan ==\nSink\n\n";
    private static final String SECTION = PLAN + "== Millrace ==\n";

    @Test
    void onlyAJobWithoutARowEdgeIsNative() {
        assertThat(whyNotNative(SECTION + "native\njvm: count_char\n")).isEmpty();
        assertThat(whyNotNative(SECTION + "native\nrows: Calc -> Sink\n"))
                .hasValue("rows: Calc -> Sink");
        assertThat(whyNotNative(SECTION + "fallback\nreason: Sort\n")).hasValue("reason: Sort");
        assertThat(whyNotNative(SECTION + "fallback\n")).isPresent();
        assertThat(whyNotNative(PLAN)).isPresent();
    }
}
