package org.apache.fluss.flink.sink;

import millrace.upstream.OnLoopback;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedSinkTests {
    private PublishedSinkTests() {}

    @ExtendWith(OnLoopback.class)
    static class Tables extends FlinkTableSinkITCase {}

    @ExtendWith(OnLoopback.class)
    static class ComplexTypes extends FlinkComplexTypeITCase {}
}
