package millrace.files;

import static org.apache.flink.connector.file.src.util.CheckpointedPosition.NO_OFFSET;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import millrace.columnar.DecodedBatch;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.columnar.UnsupportedFileException;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;

/**
 * Reads splits of Parquet on the fetcher's thread, a few batches for each fetch. Flink's reader
 * takes over what C++ is unsure of, as if it were restored there. Flink counterpart:
 * ParquetVectorizedInputFormat.
 */
final class ParquetBulkFormat extends SplitFormat {
    private static final long serialVersionUID = 1L;

    private final ParquetReading reading;
    private final String demand;
    private final int batchSize;
    private final transient MetricGroup metrics;

    private transient ParquetScan scan;

    /** For the rows of Flink's reader. The task's thread only. */
    private transient BatchBuilder gathered;

    ParquetBulkFormat(ParquetReading reading, String demand, int batchSize, MetricGroup metrics) {
        this.reading = reading;
        this.demand = demand;
        this.batchSize = batchSize;
        this.metrics = metrics;
    }

    @Override
    public void open() throws IOException {
        scan = reading.newScan(demand, batchSize);
        scan.report(metrics);
        gathered = new BatchBuilder(reading.type(), demand, batchSize);
    }

    @Override
    Reader<Object> read(Configuration config, FileSourceSplit split, long position) {
        return new SplitReader(config, split, position);
    }

    @Override
    public void close() {
        try (ParquetScan open = scan) {
            if (gathered != null) {
                gathered.close();
            }
        }
    }

    /** Flink's own messages seldom name the file. */
    private static IOException unreadable(FileSourceSplit split, Exception cause) {
        return new IOException("The Parquet file " + split.path() + " is unreadable.", cause);
    }

    private final class SplitReader implements Reader<Object> {
        private final Configuration config;
        private final FileSourceSplit split;

        private long position;
        private ParquetReader reader;
        private Reader<RowData> successor;

        SplitReader(Configuration config, FileSourceSplit split, long position) {
            this.config = config;
            this.split = split;
            this.position = position;
        }

        @Override
        public RecordIterator<Object> readBatch() throws IOException {
            try {
                return successor == null ? decode() : readInFlink();
            } catch (IOException | RuntimeException e) {
                throw unreadable(split, e);
            }
        }

        private RecordIterator<Object> decode() throws IOException {
            try {
                if (reader == null) {
                    reader = reading.open(scan, split, position);
                }
                List<DecodedBatch> group = reader.readGroup();
                if (group.isEmpty()) {
                    return null;
                }
                position = group.get(group.size() - 1).progress();
                return new Batches(group);
            } catch (UnsupportedFileException e) {
                close();
                reader = null;
                successor = reading.openInFlink(config, split, position);
                return readInFlink();
            }
        }

        private RecordIterator<Object> readInFlink() throws IOException {
            RecordIterator<RowData> rows = successor.readBatch();
            return rows == null ? null : new FlinkRows(rows, split);
        }

        @Override
        public void close() throws IOException {
            if (reader != null) {
                reader.close();
            } else if (successor != null) {
                successor.close();
            }
        }
    }

    /** Flink decodes some values only when they are asked for, so this may fail too. */
    private final class FlinkRows implements RecordIterator<Object> {
        private final RecordIterator<RowData> rows;
        private final FileSourceSplit split;

        /** Thrown after the rows before it. */
        private IOException failure;

        FlinkRows(RecordIterator<RowData> rows, FileSourceSplit split) {
            this.rows = rows;
            this.split = split;
        }

        @Override
        public RecordAndPosition<Object> next() {
            gathered.clear();
            long position = 0;
            try {
                RecordAndPosition<RowData> row;
                while (failure == null && !gathered.isFull() && (row = rows.next()) != null) {
                    gathered.add(row.getRecord());
                    position = row.getRecordSkipCount();
                }
            } catch (RuntimeException e) {
                failure = unreadable(split, e);
            }
            if (gathered.size() > 0) {
                return new RecordAndPosition<>(gathered.build(), NO_OFFSET, position);
            }
            if (failure != null) {
                throw new UncheckedIOException(failure);
            }
            return null;
        }

        @Override
        public void releaseBatch() {
            rows.releaseBatch();
        }
    }

    private static final class Batches implements RecordIterator<Object> {
        private final List<DecodedBatch> group;

        private int given;

        Batches(List<DecodedBatch> group) {
            this.group = group;
        }

        @Override
        public RecordAndPosition<Object> next() {
            if (given == group.size()) {
                return null;
            }
            DecodedBatch batch = group.get(given++);
            BatchRef rows = batch.rows();
            return new RecordAndPosition<>(
                    rows.size() == 0 ? BatchSourceReader.NOTHING : rows,
                    NO_OFFSET,
                    batch.progress());
        }

        @Override
        public void releaseBatch() {
            group.forEach(DecodedBatch::close);
        }
    }
}
