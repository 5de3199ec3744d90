package millrace.runtime.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import millrace.runtime.lines.ByName;
import millrace.runtime.lines.Checkpointing;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.FullSnapshotResources;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateBackendParametersImpl;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManagerImpl;
import org.apache.flink.streaming.runtime.tasks.StreamTaskCancellationContext;
import org.apache.flink.util.function.ThrowingConsumer;

/** Lets one of Flink's backends restore its own checkpoint, to read it in canonical form. */
final class StockBackend {
    /** The heap backend makes Java objects of what it restores, so it gets this much at a time. */
    private static final long HEAP_SLICE_BYTES = 16 << 20;

    private final AbstractStreamOperator<?> host;
    private final Environment environment;
    private final TypeSerializer<?> key;

    StockBackend(AbstractStreamOperator<?> host, TypeSerializer<?> key) {
        this.host = host;
        this.key = key;
        environment = host.getContainingTask().getEnvironment();
    }

    /** Calls the reader for each of some parts of the range. */
    void open(
            List<KeyedStateHandle> handles,
            Collection<KeyedStateHandle> rawTimers,
            KeyGroupRange range,
            ThrowingConsumer<FullSnapshotResources<?>, Exception> reader)
            throws Exception {
        StateBackend backend = load(handles);
        if (!(backend instanceof HashMapStateBackend) || !rawTimers.isEmpty()) {
            read(backend, handles, rawTimers, range, reader);
            return;
        }
        long bytes = handles.stream().mapToLong(KeyedStateHandle::getStateSize).sum();
        int step = (int) Math.max(1, range.getNumberOfKeyGroups() / (1 + bytes / HEAP_SLICE_BYTES));
        for (int first = range.getStartKeyGroup(); first <= range.getEndKeyGroup(); first += step) {
            KeyGroupRange slice = range.getIntersection(KeyGroupRange.of(first, first + step - 1));
            List<KeyedStateHandle> parts =
                    handles.stream()
                            .map(handle -> handle.getIntersection(slice))
                            .filter(Objects::nonNull)
                            .collect(Collectors.toList());
            read(backend, parts, List.of(), slice, reader);
        }
    }

    /** Nothing tells the heap's full checkpoints from RocksDB's but the job's backend. */
    private StateBackend load(List<KeyedStateHandle> handles) throws Exception {
        Configuration config =
                new Configuration(environment.getTaskManagerInfo().getConfiguration());
        config.addAll(environment.getJobConfiguration());
        if (handles.stream().anyMatch(IncrementalKeyedStateHandle.class::isInstance)) {
            config.set(
                    StateBackendOptions.STATE_BACKEND,
                    StateBackendLoader.ROCKSDB_STATE_BACKEND_NAME);
        }
        // The slot's managed memory is the native store's, and the JVM's heap may be small.
        config.setString("state.backend.rocksdb.memory.managed", "false");
        config.setString("state.backend.rocksdb.timer-service.factory", "ROCKSDB");
        return StateBackendLoader.loadStateBackendFromKeyedStateHandles(
                StateBackendLoader.loadStateBackendFromConfig(config, classLoader(), null),
                classLoader(),
                handles);
    }

    private void read(
            StateBackend factory,
            List<KeyedStateHandle> handles,
            Collection<KeyedStateHandle> rawTimers,
            KeyGroupRange range,
            ThrowingConsumer<FullSnapshotResources<?>, Exception> reader)
            throws Exception {
        // The backend closes its registry, which must not be the task's.
        try (CloseableRegistry streams = new CloseableRegistry();
                AutoCloseable onCancel =
                        Checkpointing.closeOnCancel(
                                host.getContainingTask().getCancelables(), streams);
                CheckpointableKeyedStateBackend<?> backend =
                        create(factory, handles, range, streams);
                AutoCloseable disposal = backend::dispose) {
            addTimers(rawTimers, backend, streams);
            FullSnapshotResources<?> entries = backend.savepoint().getSnapshotResources();
            try {
                reader.accept(entries);
            } finally {
                entries.release();
            }
        }
    }

    /** Making a manager adds the timers to the backend's queues. It starts none. */
    private void addTimers(
            Collection<KeyedStateHandle> rawTimers,
            CheckpointableKeyedStateBackend<?> backend,
            CloseableRegistry streams)
            throws Exception {
        List<Supplier<KeyGroupStatePartitionStreamProvider>> keyGroups = new ArrayList<>();
        for (KeyedStateHandle handle : rawTimers) {
            KeyGroupsStateHandle file = (KeyGroupsStateHandle) handle;
            FSDataInputStream in = file.openInputStream();
            streams.registerCloseable(in);
            for (Tuple2<Integer, Long> group : file.getGroupRangeOffsets()) {
                if (group.f1 != KeyedStateCheckpointOutputStream.NO_OFFSET_SET) {
                    keyGroups.add(() -> seek(in, group.f0, group.f1));
                }
            }
        }
        Iterable<KeyGroupStatePartitionStreamProvider> timers =
                keyGroups.stream().map(Supplier::get)::iterator;
        List<Object> arguments =
                new ArrayList<>(
                        List.of(
                                environment.getMetricGroup().getIOMetricGroup(),
                                backend,
                                classLoader(),
                                host,
                                host.getProcessingTimeService(),
                                timers,
                                StreamTaskCancellationContext.alwaysRunning()));
        if (!FlinkLine.V1_20.isRunning()) {
            arguments.add(2, backend.getKeyGroupRange());
        }
        ByName.callStatic(InternalTimeServiceManagerImpl.class, "create", arguments.toArray());
    }

    private static KeyGroupStatePartitionStreamProvider seek(
            FSDataInputStream in, int keyGroup, long offset) {
        try {
            in.seek(offset);
            return new KeyGroupStatePartitionStreamProvider(in, keyGroup);
        } catch (IOException e) {
            return new KeyGroupStatePartitionStreamProvider(e, keyGroup);
        }
    }

    private CheckpointableKeyedStateBackend<?> create(
            StateBackend factory,
            List<KeyedStateHandle> handles,
            KeyGroupRange range,
            CloseableRegistry streams)
            throws Exception {
        return factory.createKeyedStateBackend(
                new KeyedStateBackendParametersImpl<>(
                        environment,
                        environment.getJobID(),
                        "MillraceImport",
                        key,
                        environment.getTaskInfo().getMaxNumberOfParallelSubtasks(),
                        range,
                        environment.getTaskKvStateRegistry(),
                        TtlTimeProvider.DEFAULT,
                        new UnregisteredMetricsGroup(),
                        handles,
                        streams));
    }

    private ClassLoader classLoader() {
        return environment.getUserCodeClassLoader().asClassLoader();
    }
}
