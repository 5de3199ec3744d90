package org.apache.fluss.flink.metrics;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedMetricsTests {
    private PublishedMetricsTests() {}

    static class Metrics extends FlinkMetricsITCase {}
}
