package org.apache.fluss.flink.sink;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

/** Fluss publishes these as abstract classes, which only their own package sees. */
final class PublishedSinkTests {
    private PublishedSinkTests() {}

    static class Tables extends FlinkTableSinkITCase {
        @Override
        @Test
        @Disabled("It compares the whole text of an EXPLAIN, to which Millrace adds a section.")
        void testInsertWithoutSpecifiedCols() {
            super.testInsertWithoutSpecifiedCols();
        }
    }

    static class ComplexTypes extends FlinkComplexTypeITCase {}
}
