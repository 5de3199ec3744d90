package org.apache.fluss.flink.metrics;

import millrace.upstream.OnLoopback;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedMetricsTests {
    private PublishedMetricsTests() {}

    @ExtendWith(OnLoopback.class)
    static class Metrics extends FlinkMetricsITCase {}
}
