package millrace.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Report report =
            new Report(new PrintStream(out), List.of(Engine.values()), Column.NEXMARK);

    @Test
    void meansLeaveOutAFallback() {
        add("q0", run("same", 20), run("same", 10));
        add("q4", run("same", 80), run("same", 10));
        report.add("q11", true, Map.of(Engine.MILLRACE, new Outcome.FellBack("sessions")));
        assertThat(report.finish()).isTrue();
        assertThat(out.toString())
                .contains("80000 / 10000", "all (2 counted): 4.00x", "stateful (1 counted): 8.00x")
                .contains("q11 fell back: sessions");
    }

    @Test
    void differentResultsGiveNoRatioAndFailTheRun() {
        add("q4", run("this", 80), run("that", 10));
        assertThat(report.finish()).isFalse();
        assertThat(out.toString()).contains("DIFFERENT", "this / that").doesNotContain("8.00x");
    }

    @Test
    void aFailureFailsTheRun() {
        add("q4", new Outcome.Failed("no memory"), run("same", 10));
        assertThat(report.finish()).isFalse();
        assertThat(out.toString()).contains("q4 failed on stock: no memory");
    }

    @Test
    void aDifferenceTakesThePlaceOfRatioAndMean() {
        Report latency =
                Report.ofDifference(
                        new PrintStream(out), List.of(Engine.values()), Column.LATENCY, Column.P99);
        latency.add("keyed", false, Map.of(Engine.STOCK, p99(4), Engine.MILLRACE, p99(6.5)));
        assertThat(latency.finish()).isTrue();
        assertThat(out.toString()).contains("4.0 / 6.5", "+2.5").doesNotContain("mean");
    }

    private static Outcome p99(double millis) {
        return new Outcome.Measured(
                "same",
                1000,
                Duration.ZERO,
                Duration.ZERO,
                0,
                Checkpoints.of(null),
                Outcome.State.UNKNOWN,
                new Outcome.Output(1000, new Outcome.Delays(1, millis, 9)));
    }

    private void add(String query, Outcome stock, Outcome millrace) {
        report.add(
                query,
                Query.named(query).isStateful(),
                Map.of(Engine.STOCK, stock, Engine.MILLRACE, millrace));
    }

    private static Outcome run(String digest, long cpuMillis) {
        return new Outcome.Measured(
                digest,
                1000,
                Duration.ofMillis(cpuMillis),
                Duration.ZERO,
                0,
                Checkpoints.of(null),
                Outcome.State.UNKNOWN);
    }
}
