package millrace.runtime.aggregate;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.internal.InternalMapState;

/**
 * A group's map in a native table. It behaves as on Flink's RocksDB backend: keys are compared and
 * ordered by their bytes, and what is read is a copy.
 */
final class OpaqueMapState<K, V> extends OpaqueState<Map<K, V>>
        implements InternalMapState<Object, Long, K, V> {
    private final TypeSerializer<K> keySerializer;
    private final TypeSerializer<V> valueSerializer;
    private final boolean expires;

    OpaqueMapState(
            OpaqueStates states,
            int state,
            TypeSerializer<K> keySerializer,
            TypeSerializer<V> valueSerializer,
            boolean expires) {
        super(states, state);
        this.keySerializer = keySerializer.duplicate();
        this.valueSerializer = valueSerializer.duplicate();
        this.expires = expires;
    }

    @Override
    public V get(K key) throws IOException {
        entryOf(key);
        byte[] bytes = states().get(state);
        return bytes == null ? null : states().decode(valueSerializer, bytes, 0, bytes.length);
    }

    @Override
    public boolean contains(K key) throws IOException {
        entryOf(key);
        return states().get(state) != null;
    }

    @Override
    public void put(K key, V value) throws IOException {
        putValue(entryOf(key), value);
    }

    @Override
    public void putAll(Map<K, V> map) throws IOException {
        for (Map.Entry<K, V> entry : map.entrySet()) {
            put(entry.getKey(), entry.getValue());
        }
    }

    @Override
    public void remove(K key) throws IOException {
        entryOf(key);
        states().remove(state);
    }

    @Override
    public boolean isEmpty() {
        return states().page(state, null, 1).length == 0;
    }

    @Override
    public Iterator<Map.Entry<K, V>> iterator() {
        // Under TTL, Flink hands out copies, whose setValue leaves the map as it is.
        return new Walk<>(
                slice ->
                        expires
                                ? new AbstractMap.SimpleEntry<>(
                                        slice.key(keySerializer), slice.value(valueSerializer))
                                : new StoredEntry(slice));
    }

    @Override
    public Iterable<Map.Entry<K, V>> entries() {
        return this::iterator;
    }

    @Override
    public Iterable<K> keys() {
        return () -> new Walk<>(slice -> slice.key(keySerializer));
    }

    @Override
    public Iterable<V> values() {
        return () -> new Walk<>(slice -> slice.value(valueSerializer));
    }

    private DataOutputSerializer entryOf(K key) throws IOException {
        DataOutputSerializer entry = states().newEntry();
        keySerializer.serialize(key, entry);
        return entry;
    }

    private DataOutputSerializer entryAt(OpaqueCursor.Slice slice) throws IOException {
        DataOutputSerializer entry = states().newEntry();
        entry.write(slice.keyBytes());
        return entry;
    }

    private void putValue(DataOutputSerializer entry, V value) throws IOException {
        int keySize = entry.length();
        if (value != null) {
            valueSerializer.serialize(value, entry);
        }
        states().put(state, keySize);
    }

    private final class Walk<T> implements Iterator<T> {
        private final OpaqueCursor cursor = new OpaqueCursor(OpaqueMapState.this);
        private final Function<OpaqueCursor.Slice, T> read;
        private OpaqueCursor.Slice removable;

        Walk(Function<OpaqueCursor.Slice, T> read) {
            this.read = read;
        }

        @Override
        public boolean hasNext() {
            if (expires) {
                removable = null; // Flink's iterator has then moved on.
            }
            return cursor.hasNext();
        }

        @Override
        public T next() {
            removable = cursor.next();
            return read.apply(removable);
        }

        @Override
        public void remove() {
            if (removable == null) {
                throw new IllegalStateException("The iterator is not at an entry.");
            }
            try {
                entryAt(removable);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            states().remove(state);
            removable = null;
        }
    }

    private final class StoredEntry extends AbstractMap.SimpleEntry<K, V> {
        private static final long serialVersionUID = 1L;

        private final transient OpaqueCursor.Slice slice;

        StoredEntry(OpaqueCursor.Slice slice) {
            super(slice.key(keySerializer), slice.value(valueSerializer));
            this.slice = slice;
        }

        @Override
        public V setValue(V value) {
            try {
                putValue(entryAt(slice), value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return super.setValue(value);
        }
    }
}
