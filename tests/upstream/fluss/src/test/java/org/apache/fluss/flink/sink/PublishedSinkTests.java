package org.apache.fluss.flink.sink;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedSinkTests {
    private PublishedSinkTests() {}

    static class Tables extends FlinkTableSinkITCase {}

    static class ComplexTypes extends FlinkComplexTypeITCase {}
}
