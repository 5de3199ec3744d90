package millrace.files;

import java.io.IOException;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchSlicer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.util.ExceptionUtils;

/**
 * Ends all splits once a task has emitted the rows of a pushed LIMIT. Flink counterpart:
 * LimitableBulkFormat, whose count also starts anew after a restore.
 */
final class LimitedFormat extends SplitFormat {
    private static final long serialVersionUID = 1L;

    private final SplitFormat unlimited;

    private transient BatchSlicer slicer;

    /** Only the task's thread writes it. */
    private volatile long rowsLeft;

    LimitedFormat(SplitFormat unlimited, long limit) {
        this.unlimited = unlimited;
        rowsLeft = limit;
    }

    @Override
    public void open() throws Exception {
        unlimited.open();
        slicer = new BatchSlicer();
    }

    @Override
    Reader<Object> read(Configuration config, FileSourceSplit split, long position)
            throws IOException {
        Reader<Object> reader = rowsLeft == 0 ? null : unlimited.read(config, split, position);
        return new Reader<>() {
            private boolean failed;

            @Override
            public RecordIterator<Object> readBatch() {
                if (rowsLeft == 0 || failed) {
                    return null;
                }
                try {
                    RecordIterator<Object> records = reader.readBatch();
                    return records == null ? null : new Counted(records);
                } catch (IOException | RuntimeException e) {
                    failed = true;
                    return new Failure(e);
                }
            }

            @Override
            public void close() throws IOException {
                if (reader != null) {
                    reader.close();
                }
            }
        };
    }

    @Override
    public void close() throws IOException {
        try (BatchSlicer open = slicer) {
            unlimited.close();
        }
    }

    private final class Counted implements RecordIterator<Object> {
        private final RecordIterator<Object> records;

        Counted(RecordIterator<Object> records) {
            this.records = records;
        }

        @Override
        public RecordAndPosition<Object> next() {
            RecordAndPosition<Object> next = rowsLeft == 0 ? null : records.next();
            if (next == null || next.getRecord() == BatchSourceReader.NOTHING) {
                return next;
            }
            if (!(next.getRecord() instanceof BatchRef)) {
                rowsLeft--;
                return next;
            }
            BatchRef batch = (BatchRef) next.getRecord();
            int taken = (int) Math.min(batch.size(), rowsLeft);
            rowsLeft -= taken;
            return new RecordAndPosition<>(
                    slicer.slice(batch, 0, taken),
                    next.getOffset(),
                    next.getRecordSkipCount() - (batch.size() - taken));
        }

        @Override
        public void releaseBatch() {
            records.releaseBatch();
        }
    }

    /** The fetcher reads ahead. What fails there counts only if the task gets that far. */
    private final class Failure implements RecordIterator<Object> {
        private final Exception cause;

        Failure(Exception cause) {
            this.cause = cause;
        }

        @Override
        public RecordAndPosition<Object> next() {
            if (rowsLeft > 0) {
                ExceptionUtils.rethrow(cause);
            }
            return null;
        }

        @Override
        public void releaseBatch() {}
    }
}
