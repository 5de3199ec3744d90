package millrace.paimon.adapter;

import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.columnar.RandomInput;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.format.parquet.ParquetInputFile;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.paimon.shade.org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.paimon.shade.org.apache.parquet.io.SeekableInputStream;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * The rows that Paimon would give of a Parquet file: those of the row groups and pages that its
 * filters have left, which a file index or a LIMIT has selected, and which are not deleted. It
 * reads through Paimon's stream, which Paimon seeks in before it reads, and closes.
 */
final class PlainFile implements RandomInput {
    private final ParquetInputFile file;
    private final SeekableInputStream stream;
    private final FileRequest request;
    private final long rows;

    private PlainFile(
            ParquetInputFile file, SeekableInputStream stream, FileRequest request, long rows) {
        this.file = file;
        this.stream = stream;
        this.request = request;
        this.rows = rows;
    }

    /** Null if the footer does not tell where each row group starts. */
    static PlainFile of(
            ReaderMembers members,
            Object format,
            FileRequest request,
            RoaringBitmap32 selected,
            DeletionVector vector) {
        ParquetFileReader parquet = (ParquetFileReader) members.parquet.get(format);
        List<BlockMetaData> groups = parquet.getRowGroups();
        if (groups.stream().anyMatch(group -> group.getRowIndexOffset() < 0)) {
            return null;
        }
        long[] ranges = ranges(groups, (List<?>) members.pages.get(parquet));
        if (selected != null) {
            ranges = within(ranges, selected);
        }
        LongStream.Builder positions = LongStream.builder();
        if (vector != null) {
            vector.forEachDeletedPosition(positions);
        }
        long[] deleted = positions.build().toArray();
        request.ranges(ranges);
        if (deleted.length > 0) {
            request.without(Arrays.stream(deleted).iterator());
        }
        return new PlainFile(
                (ParquetInputFile) members.file.get(parquet),
                (SeekableInputStream) members.stream.get(parquet),
                request,
                count(ranges, deleted));
    }

    /** A row group has null for its pages if all are read. */
    private static long[] ranges(List<BlockMetaData> groups, List<?> pages) {
        LongStream.Builder ranges = LongStream.builder();
        for (int i = 0; i < groups.size(); i++) {
            long first = groups.get(i).getRowIndexOffset();
            if (pages.get(i) == null) {
                ranges.add(first).add(first + groups.get(i).getRowCount());
                continue;
            }
            for (RowRanges.Range range : ((RowRanges) pages.get(i)).getRanges()) {
                ranges.add(first + range.from).add(first + range.to + 1);
            }
        }
        return ranges.build().toArray();
    }

    private static long[] within(long[] ranges, RoaringBitmap32 selected) {
        LongStream.Builder runs = LongStream.builder();
        long end = -1;
        int range = 0;
        for (Iterator<Integer> all = selected.iterator(); all.hasNext(); ) {
            long position = all.next();
            while (range < ranges.length && ranges[range + 1] <= position) {
                range += 2;
            }
            if (range == ranges.length || position < ranges[range]) {
                continue;
            }
            if (position != end) {
                (end < 0 ? runs : runs.add(end)).add(position);
            }
            end = position + 1;
        }
        return (end < 0 ? runs : runs.add(end)).build().toArray();
    }

    private static long count(long[] ranges, long[] deleted) {
        long count = 0;
        int next = 0;
        for (int range = 0; range < ranges.length; range += 2) {
            count += ranges[range + 1] - ranges[range];
            for (; next < deleted.length && deleted[next] < ranges[range + 1]; next++) {
                count -= deleted[next] >= ranges[range] ? 1 : 0;
            }
        }
        return count;
    }

    long rows() {
        return rows;
    }

    ParquetReader open(ParquetScan scan, long skip) throws IOException {
        return scan.open(this, request.skip(skip));
    }

    @Override
    public String path() {
        return file.getPath().toString();
    }

    @Override
    public long length() {
        return file.getLength();
    }

    @Override
    public void read(long position, byte[] to, int size) throws IOException {
        stream.seek(position);
        stream.readFully(to, 0, size);
    }

    @Override
    public void close() {}
}
