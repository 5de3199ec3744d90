package millrace.columnar;

import java.util.List;
import java.util.PrimitiveIterator;
import org.apache.flink.table.data.RowData;

/**
 * Which rows of one file to read. A row's position is its number in the whole file. The steps apply
 * in the order of the setters here.
 */
public final class FileRequest {
    final List<FieldMatch> fields;

    RowData constants;
    long start;
    long length = Long.MAX_VALUE;
    long[] ranges;
    PrimitiveIterator.OfLong deleted;
    Filter filter;
    long skip;
    Filter hint;

    /** With a match for each field of the source's rows. */
    public FileRequest(List<FieldMatch> fields) {
        this.fields = List.copyOf(fields);
    }

    /** One of the source's rows, with what all rows of the file share. */
    public FileRequest constants(RowData row) {
        constants = row;
        return this;
    }

    /** Only the row groups whose middle is in these bytes, by parquet-java's rule. */
    public FileRequest bytes(long start, long length) {
        this.start = start;
        this.length = length;
        return this;
    }

    /** Only these positions: pairs of a first and an end, ascending. */
    public FileRequest ranges(long[] ranges) {
        this.ranges = ranges.clone();
        return this;
    }

    /** Not these positions, which ascend. They are asked for as reading goes on. */
    public FileRequest without(PrimitiveIterator.OfLong positions) {
        deleted = positions;
        return this;
    }

    /** Only the rows that pass. Its fields are read even if they are not demanded. */
    public FileRequest filter(Filter filter) {
        this.filter = filter;
        return this;
    }

    /** Not the first of the rows that are left: those before a checkpoint. */
    public FileRequest skip(long rows) {
        skip = rows;
        return this;
    }

    /**
     * Row groups in which no row can pass are left out too, but still counted in {@link
     * DecodedBatch#progress}. Requires: no {@link #filter}.
     */
    public FileRequest hint(Filter hint) {
        this.hint = hint;
        return this;
    }
}
