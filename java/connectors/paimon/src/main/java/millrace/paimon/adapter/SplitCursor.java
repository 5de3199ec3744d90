package millrace.paimon.adapter;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import millrace.columnar.DecodedBatch;
import millrace.columnar.ParquetReader;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.mergetree.compact.ConcatRecordReader;
import org.apache.paimon.reader.LimitRecordReader;
import org.apache.paimon.reader.ReaderSupplier;
import org.apache.paimon.reader.RecordReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Goes through the readers that Paimon makes for a split: one for each file, or one that merges
 * them. Where C++ can stand in for a reader, that stays open and unread. If C++ gives up, it takes
 * over behind the last row that was given, and so decides whether and how the job fails.
 */
final class SplitCursor implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SplitCursor.class);

    private final FileOpener opener;
    private final Queue<ReaderSupplier<InternalRow>> parts;

    private RecordReader<InternalRow> stock;
    private ParquetReader decoder;

    /** The rows before the position that no reader has passed yet. */
    private long toSkip;

    /** The rows of this file that C++ has skipped or given. */
    private long progress;

    @SuppressWarnings("unchecked")
    SplitCursor(
            ReaderMembers members, FileOpener opener, RecordReader<InternalRow> split, long skip) {
        this.opener = opener;
        toSkip = skip;
        // The split reader applies the same LIMIT.
        Object reader = split instanceof LimitRecordReader ? members.limited.get(split) : split;
        if (reader.getClass() == ConcatRecordReader.class) {
            parts = (Queue<ReaderSupplier<InternalRow>>) members.concatenated.get(reader);
        } else {
            parts = new ArrayDeque<>();
            parts.add(() -> (RecordReader<InternalRow>) reader);
        }
    }

    /** Null at the end. Requires: the rows of the last fetch are released. */
    Fetch next() throws IOException {
        while (stock != null || !parts.isEmpty()) {
            Fetch fetch = stock == null ? open() : decoder == null ? readRows() : decode();
            if (fetch != null) {
                return fetch;
            }
        }
        if (toSkip > 0) {
            throw new IllegalStateException(
                    "The restored position lies " + toSkip + " rows behind the end of its split.");
        }
        return null;
    }

    private Fetch open() throws IOException {
        stock = parts.remove().get();
        PlainFile file = opener.examine(stock);
        if (file == null) {
            return null;
        }
        if (toSkip >= file.rows()) {
            toSkip -= file.rows();
            close();
            return null;
        }
        decoder = opener.open(file, toSkip);
        progress = toSkip;
        toSkip = 0;
        return null;
    }

    private Fetch decode() throws IOException {
        List<DecodedBatch> group;
        try {
            group = decoder.readGroup();
        } catch (IOException e) {
            LOG.info("Paimon's own reader takes over a file: {}", e.toString());
            toSkip = progress;
            decoder.close();
            decoder = null;
            return null;
        }
        if (group.isEmpty()) {
            close();
            return null;
        }
        group.forEach(batch -> progress += batch.rows().size());
        return new Fetch(group, null);
    }

    private Fetch readRows() throws IOException {
        RecordReader.RecordIterator<InternalRow> rows = stock.readBatch();
        if (rows == null) {
            close();
            return null;
        }
        for (; toSkip > 0; toSkip--) {
            if (rows.next() == null) {
                rows.releaseBatch();
                return null;
            }
        }
        return new Fetch(List.of(), rows);
    }

    /** Also ends a part. */
    @Override
    public void close() throws IOException {
        try (Closeable closing = stock;
                Closeable first = decoder) {
            stock = null;
            decoder = null;
        }
    }
}
