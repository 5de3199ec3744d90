package millrace.files;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.FileSourceReader;
import org.apache.flink.core.io.InputStatus;

/** Flink's FileSourceReader for a format that makes batches and holds native memory. */
final class BatchFileReader implements SourceReader<Object, FileSourceSplit> {
    private final FileSourceReader<Object, FileSourceSplit> stock;
    private final SourceCounters counters;
    private final ChunkBulkFormat format;

    private ReaderOutput<Object> target;
    private RowCountingOutput counting;

    BatchFileReader(SourceReaderContext context, ChunkBulkFormat format) {
        counters = new SourceCounters(context);
        stock = new FileSourceReader<>(context, format, context.getConfiguration());
        this.format = format;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Object> output) throws Exception {
        if (output != target) {
            target = output;
            counting = new RowCountingOutput(output, output, counters);
        }
        return stock.pollNext(counting);
    }

    @Override
    public void close() throws Exception {
        try (format) {
            stock.close();
        }
    }

    @Override
    public void start() {
        stock.start();
    }

    @Override
    public List<FileSourceSplit> snapshotState(long checkpointId) {
        return stock.snapshotState(checkpointId);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return stock.isAvailable();
    }

    @Override
    public void addSplits(List<FileSourceSplit> splits) {
        stock.addSplits(splits);
    }

    @Override
    public void notifyNoMoreSplits() {
        stock.notifyNoMoreSplits();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        stock.handleSourceEvents(event);
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> paused, Collection<String> resumed) {
        stock.pauseOrResumeSplits(paused, resumed);
    }
}
