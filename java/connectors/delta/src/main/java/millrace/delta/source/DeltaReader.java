package millrace.delta.source;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;

/** Reads its splits one after the other, and emits whatever their cursors give. */
final class DeltaReader<T>
        extends SingleThreadMultiplexSourceReaderBase<Fetch, T, DeltaSplit, DeltaReader.Place> {
    /** How far a split is emitted. */
    static final class Place {
        final DeltaSplit split;

        long position;

        Place(DeltaSplit split) {
            this.split = split;
            position = split.position;
        }
    }

    DeltaReader(Cursor.Opener opener, SourceReaderContext context) {
        super(() -> new Fetcher(opener), DeltaReader::emit, context.getConfiguration(), context);
    }

    @SuppressWarnings("unchecked")
    private static <T> void emit(Fetch fetch, SourceOutput<T> output, Place place) {
        output.collect((T) fetch.element());
        place.position = fetch.position();
    }

    @Override
    public void start() {
        askIfIdle();
    }

    @Override
    protected void onSplitFinished(Map<String, Place> finished) {
        askIfIdle();
    }

    private void askIfIdle() {
        if (getNumberOfCurrentlyAssignedSplits() == 0) {
            context.sendSplitRequest();
        }
    }

    @Override
    protected Place initializedState(DeltaSplit split) {
        return new Place(split);
    }

    @Override
    protected DeltaSplit toSplitType(String splitId, Place place) {
        return place.split.at(place.position);
    }

    private static final class Fetcher implements SplitReader<Fetch, DeltaSplit> {
        private final Cursor.Opener opener;
        private final Queue<DeltaSplit> splits = new ArrayDeque<>();

        /** Of the first split. */
        private Cursor cursor;

        Fetcher(Cursor.Opener opener) {
            this.opener = opener;
        }

        @Override
        public RecordsWithSplitIds<Fetch> fetch() throws IOException {
            if (cursor == null) {
                cursor = opener.open(splits.element());
            }
            Fetch fetch = cursor.next();
            if (fetch != null) {
                return fetch;
            }
            close();
            return Fetch.endOf(splits.remove().splitId());
        }

        @Override
        public void handleSplitsChanges(SplitsChange<DeltaSplit> change) {
            splits.addAll(change.splits());
        }

        @Override
        public void wakeUp() {}

        @Override
        public void close() throws IOException {
            try (Cursor last = cursor) {
                cursor = null;
            }
        }
    }
}
