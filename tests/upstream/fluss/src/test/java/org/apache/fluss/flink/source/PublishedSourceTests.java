package org.apache.fluss.flink.source;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedSourceTests {
    private PublishedSourceTests() {}

    static class Streaming extends FlinkTableSourceITCase {}

    static class Batch extends FlinkTableSourceBatchITCase {}

    static class FailOver extends FlinkTableSourceFailOverITCase {}

    static class Changelog extends ChangelogVirtualTableITCase {}

    static class Binlog extends BinlogVirtualTableITCase {}
}
