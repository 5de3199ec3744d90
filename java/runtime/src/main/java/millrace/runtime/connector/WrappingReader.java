package millrace.runtime.connector;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * Leaves splits, events and checkpoints to a connector's own reader. So a subclass must hold no
 * record when its pollNext returns.
 */
public abstract class WrappingReader<S extends SourceSplit> implements SourceReader<Object, S> {
    protected final SourceReader<Object, S> stock;

    protected WrappingReader(SourceReader<Object, S> stock) {
        this.stock = stock;
    }

    @Override
    public List<S> snapshotState(long checkpointId) {
        return stock.snapshotState(checkpointId);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        stock.notifyCheckpointComplete(checkpointId);
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) throws Exception {
        stock.notifyCheckpointAborted(checkpointId);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return stock.isAvailable();
    }

    @Override
    public void addSplits(List<S> splits) {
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
