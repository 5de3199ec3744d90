package org.apache.fluss.flink.source;

import millrace.upstream.OnLoopback;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedSourceTests {
    private PublishedSourceTests() {}

    @ExtendWith(OnLoopback.class)
    static class Streaming extends FlinkTableSourceITCase {}

    @ExtendWith(OnLoopback.class)
    static class Batch extends FlinkTableSourceBatchITCase {}

    @ExtendWith(OnLoopback.class)
    static class FailOver extends FlinkTableSourceFailOverITCase {}

    @ExtendWith(OnLoopback.class)
    static class Changelog extends ChangelogVirtualTableITCase {}

    @ExtendWith(OnLoopback.class)
    static class Binlog extends BinlogVirtualTableITCase {}
}
