package millrace.runtime.aggregate;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.NoSuchElementException;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * Walks a map or a list, holding one page of it. Each page starts after the last key of the one
 * before, so the map may change during the walk.
 */
final class OpaqueCursor {
    /** As far as Flink's RocksDB backend reads ahead, so the same changes are seen. */
    private static final int PAGE_ENTRIES = 128;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** An entry in its page. */
    final class Slice {
        private final byte[] bytes = page.array();
        private final int keySize = page.getInt();
        private final int valueSize = page.getInt();
        private final int start = page.position();

        byte[] keyBytes() {
            return Arrays.copyOfRange(bytes, start, start + keySize);
        }

        <T> T key(TypeSerializer<T> serializer) {
            return owner.states().decode(serializer, bytes, start, keySize);
        }

        <T> T value(TypeSerializer<T> serializer) {
            return owner.states().decode(serializer, bytes, start + keySize, valueSize);
        }
    }

    private final OpaqueState<?> owner;

    private ByteBuffer page;
    private Slice last;

    OpaqueCursor(OpaqueState<?> owner) {
        this.owner = owner;
    }

    boolean hasNext() {
        // A byte after a page's entries says that another page follows.
        if (page == null || page.remaining() == 1) {
            byte[] after = last == null ? null : last.keyBytes();
            page = ByteBuffer.wrap(owner.states().page(owner.state, after, PAGE_ENTRIES));
            page.order(ByteOrder.nativeOrder());
        }
        return page.remaining() >= HEADER_BYTES;
    }

    Slice next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        last = new Slice();
        page.position(last.start + last.keySize + last.valueSize);
        return last;
    }
}
