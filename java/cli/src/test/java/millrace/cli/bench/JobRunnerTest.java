package millrace.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class JobRunnerTest {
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

    @Test
    void aLakeJobMayHaveARowEdgeAtItsOwnSinkAndAtATableWithAKey() {
        LakeTable plain = new LakeTable(LakeLayout.PAIMON, "plain", "/a");
        LakeTable keyed = new LakeTable(LakeLayout.PAIMON_KEYED, "keyed", "/b");
        LakeJob scan = LakeJob.discarding(LakeCases.COPY, plain);
        assertThat(scan.allowsRowEdge("rows: Calc -> sink results")).isTrue();
        assertThat(scan.allowsRowEdge("rows: source plain -> Calc")).isFalse();
        LakeJob upserts = LakeJob.writing(LakeCases.COPY, plain, keyed);
        assertThat(upserts.allowsRowEdge("rows: Calc -> sink keyed")).isTrue();
        assertThat(upserts.allowsRowEdge("rows: source plain -> Calc")).isFalse();
        assertThat(JobRunner.whyNotNative(SECTION + "fallback\nreason: Sort\n", edge -> true))
                .isPresent();
    }

    private static Optional<String> whyNotNative(String explanation) {
        return JobRunner.whyNotNative(explanation, edge -> false);
    }
}
