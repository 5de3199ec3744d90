package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;

/**
 * Passes canonical entries of stock Flink's on to native/mirror/import.h, under the numbers that
 * their states have here. A state that this operator lacks, or has with other types, is refused
 * when its first entry comes: stock operators register states that they never fill.
 */
final class StockEntries {
    /** The entries of one key group. */
    interface Cursor {
        /** Gives the next one to {@link #add}, or returns false. */
        boolean advance() throws IOException;
    }

    /** The snapshot is whole, but not of this operator. */
    static final class Mismatch extends IOException {
        Mismatch(String message) {
            super(message);
        }
    }

    private static final class Match {
        int number;
        boolean hasTtl;
        TypeSerializer<?> listElement;
    }

    private final List<FlinkState> states;
    private final List<StateMetaInfoSnapshot> restored;
    private final Match[] matches;
    private final DataOutputSerializer pending = new DataOutputSerializer(256);

    StockEntries(List<FlinkState> states, List<StateMetaInfoSnapshot> restored) {
        this.states = states;
        this.restored = restored;
        matches = new Match[restored.size()];
    }

    /** {@code state} is a position among the restored ones. */
    void add(int state, byte[] key, byte[] value) throws IOException {
        if (state >= matches.length) {
            throw new IOException("The snapshot is corrupt: an entry belongs to no state.");
        }
        if (matches[state] == null) {
            matches[state] = match(restored.get(state));
        }
        Match match = matches[state];
        if (match.listElement == null) {
            write(match, key, value, 0, value.length);
            return;
        }
        // Only its serializer knows where an element ends. A comma follows all but the last.
        DataInputDeserializer list = new DataInputDeserializer(value);
        for (; list.available() > 0; list.skipBytes(1)) {
            int start = list.getPosition();
            match.listElement.deserialize(list);
            write(match, key, value, start, list.getPosition() - start);
        }
    }

    InputStream stream(Cursor cursor) {
        return new InputStream() {
            private int position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] to, int offset, int limit) throws IOException {
                while (position == pending.length()) {
                    pending.clear();
                    position = 0;
                    if (!cursor.advance()) {
                        return -1;
                    }
                }
                int size = Math.min(limit, pending.length() - position);
                System.arraycopy(pending.getSharedBuffer(), position, to, offset, size);
                position += size;
                return size;
            }
        };
    }

    private void write(Match match, byte[] key, byte[] value, int start, int size)
            throws IOException {
        pending.writeInt(match.number);
        pending.writeBoolean(match.hasTtl);
        pending.writeInt(key.length);
        pending.writeInt(size);
        pending.write(key);
        pending.write(value, start, size);
    }

    private Match match(StateMetaInfoSnapshot stock) throws Mismatch {
        Match match = new Match();
        while (!states.get(match.number).name.equals(stock.getName())) {
            if (++match.number == states.size()) {
                throw new Mismatch(
                        "It has the state '" + stock.getName() + "', which this operator lacks.");
            }
        }
        FlinkState state = states.get(match.number);
        match.hasTtl = !state.reads(stock, false);
        if (match.hasTtl && !state.reads(stock, true)) {
            throw new Mismatch(
                    "Its state '" + state.name + "' has other types than this query gives it.");
        }
        match.listElement = state.isList() ? state.value(match.hasTtl).duplicate() : null;
        return match;
    }
}
