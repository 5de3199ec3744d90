package millrace.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LatenciesTest {
    private static final long MILLISECOND = 1_000_000;
    private static final long START = -7 * MILLISECOND;

    @Test
    void percentilesCountFromWhenEachEventWasDue() {
        Latencies latencies = new Latencies(START, 210);
        for (int event = 0; event < 210; event++) {
            latencies.arrive(event, START + 210 * MILLISECOND);
        }
        assertThat(latencies.percentileMillis(50, 10)).isEqualTo(100);
        assertThat(latencies.percentileMillis(99, 10)).isEqualTo(198);
        assertThat(latencies.percentileMillis(100, 10)).isEqualTo(200);
    }

    @Test
    void aRepeatedResultNeitherCompletesTheRunNorChangesItsDelay() {
        Latencies latencies = new Latencies(START, 2);
        latencies.arrive(0, START + 3 * MILLISECOND);
        latencies.arrive(0, START + 90 * MILLISECOND);
        assertThat(latencies.isComplete()).isFalse();
        latencies.arrive(1, START + 2 * MILLISECOND);
        assertThat(latencies.isComplete()).isTrue();
        assertThat(latencies.percentileMillis(100, 0)).isEqualTo(3);
    }
}
