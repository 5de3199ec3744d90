package millrace.runtime.aggregate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.internal.InternalListState;

/** A group's list in a native table. */
final class OpaqueListState<T> extends OpaqueState<List<T>>
        implements InternalListState<Object, Long, T> {
    private final TypeSerializer<T> serializer;
    private final boolean expires;

    OpaqueListState(OpaqueStates states, int state, TypeSerializer<T> serializer, boolean expires) {
        super(states, state);
        this.serializer = serializer.duplicate();
        this.expires = expires;
    }

    /** Reads the whole list: on both of Flink's backends, the result outlives a clear. */
    @Override
    public Iterable<T> get() {
        List<T> elements = new ArrayList<>();
        for (OpaqueCursor cursor = new OpaqueCursor(this); cursor.hasNext(); ) {
            elements.add(cursor.next().value(serializer));
        }
        if (expires) {
            return Collections.unmodifiableList(elements);
        }
        return elements.isEmpty() ? null : elements;
    }

    @Override
    public void add(T element) throws IOException {
        serializer.serialize(element, states().newEntry());
        states().put(state, 0);
    }

    @Override
    public void addAll(List<T> elements) throws IOException {
        for (T element : elements) {
            add(element);
        }
    }

    @Override
    public void update(List<T> elements) throws IOException {
        clear();
        addAll(elements);
    }

    @Override
    public List<T> getInternal() {
        throw notForViews();
    }

    @Override
    public void updateInternal(List<T> elements) {
        throw notForViews();
    }

    @Override
    public void mergeNamespaces(Long target, Collection<Long> sources) {
        throw notForViews();
    }
}
