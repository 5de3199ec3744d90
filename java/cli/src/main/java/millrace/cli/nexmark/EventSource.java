package millrace.cli.nexmark;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * A plain Java source of generated rows, which knows nothing of Millrace.
 *
 * <p>A reader's share follows from its index, so the enumerator hands out nothing, and a split only
 * keeps a reader's position in checkpoints. It cannot be restored at another parallelism.
 */
final class EventSource implements Source<RowData, EventSource.Position, EventSource.Position> {
    private static final int FETCH_SIZE = 64;

    private final SerializableSupplier<Generator> generators;
    private final long events;
    private final boolean staysOpen;

    EventSource(SerializableSupplier<Generator> generators, long events, boolean staysOpen) {
        this.generators = generators;
        this.events = events;
        this.staysOpen = staysOpen;
    }

    @Override
    public Boundedness getBoundedness() {
        return staysOpen ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<RowData, Position> createReader(SourceReaderContext context) {
        return new Reader(context.getIndexOfSubtask(), context.currentParallelism());
    }

    @Override
    public SplitEnumerator<Position, Position> createEnumerator(
            SplitEnumeratorContext<Position> context) {
        return new IdleEnumerator();
    }

    @Override
    public SplitEnumerator<Position, Position> restoreEnumerator(
            SplitEnumeratorContext<Position> context, Position checkpoint) {
        return new IdleEnumerator();
    }

    @Override
    public SimpleVersionedSerializer<Position> getSplitSerializer() {
        return new PositionSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Position> getEnumeratorCheckpointSerializer() {
        return new PositionSerializer();
    }

    record Position(long nextEvent) implements SourceSplit {
        @Override
        public String splitId() {
            return "position";
        }
    }

    private final class Reader implements SourceReader<RowData, Position> {
        private final Generator generator = generators.get();
        private final CompletableFuture<Void> never = new CompletableFuture<>();
        private final Queue<RowData> fetched = new ArrayDeque<>();
        private final int readers;
        private long next;

        Reader(int index, int readers) {
            this.readers = readers;
            next = EventGenerator.first(index);
        }

        @Override
        public InputStatus pollNext(ReaderOutput<RowData> output) {
            if (next >= events) {
                return staysOpen ? InputStatus.NOTHING_AVAILABLE : InputStatus.END_OF_INPUT;
            }
            if (fetched.isEmpty()) {
                if (!generator.admit(next).isDone()) {
                    return InputStatus.NOTHING_AVAILABLE;
                }
                fetch();
            }
            output.collect(fetched.remove());
            next = EventGenerator.next(next, readers);
            return InputStatus.MORE_AVAILABLE;
        }

        /**
         * A few events at a time, as a connector's client has them. That also keeps the JIT from
         * compiling the generator again into the record path of each job.
         */
        private void fetch() {
            long number = next;
            while (number < events && fetched.size() < FETCH_SIZE) {
                fetched.add(generator.event(number));
                number = EventGenerator.next(number, readers);
            }
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            if (next >= events) {
                return staysOpen ? never : Generator.AT_ONCE;
            }
            return generator.admit(next);
        }

        @Override
        public List<Position> snapshotState(long checkpointId) {
            return List.of(new Position(next));
        }

        @Override
        public void addSplits(List<Position> restored) {
            next = restored.get(0).nextEvent();
        }

        @Override
        public void start() {}

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }

    private static final class IdleEnumerator implements SplitEnumerator<Position, Position> {
        @Override
        public Position snapshotState(long checkpointId) {
            return new Position(0);
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, String host) {}

        @Override
        public void addSplitsBack(List<Position> splits, int subtask) {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public void close() {}
    }

    private static final class PositionSerializer implements SimpleVersionedSerializer<Position> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(Position position) {
            return ByteBuffer.allocate(Long.BYTES).putLong(position.nextEvent()).array();
        }

        @Override
        public Position deserialize(int version, byte[] bytes) {
            return new Position(ByteBuffer.wrap(bytes).getLong());
        }
    }
}
