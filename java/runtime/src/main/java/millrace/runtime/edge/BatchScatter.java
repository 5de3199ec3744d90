package millrace.runtime.edge;

import java.util.function.Consumer;
import org.apache.flink.table.types.logical.RowType;

/** Cuts batches into what a {@link RoutedPartitioner} sends, by channels that Java has chosen. */
public final class BatchScatter implements AutoCloseable {
    private final int channels;
    private final BatchSplitter cutter;
    private final RowGroups groups = new RowGroups();

    private int parts;

    public BatchScatter(RowType type, int channels) {
        this.channels = channels;
        cutter = new BatchSplitter(type, BatchRef.MAX_ROWS);
    }

    /** Returns the number of parts. Each is fit only to be partitioned and serialized. */
    public int split(BatchRef batch, int[] channelOfRow, Consumer<BatchRef> send) {
        parts = 0;
        groups.forEach(batch, channelOfRow, channels, (channel, rows) -> cut(rows, channel, send));
        return parts;
    }

    private void cut(BatchRef rows, int channel, Consumer<BatchRef> send) {
        parts +=
                cutter.split(
                        rows,
                        part ->
                                send.accept(
                                        new BatchRef(
                                                part.address(),
                                                part.size(),
                                                part.selection,
                                                channel)));
    }

    @Override
    public void close() {
        cutter.close();
        groups.close();
    }
}
