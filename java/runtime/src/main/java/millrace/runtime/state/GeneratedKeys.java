package millrace.runtime.state;

import java.io.Serializable;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedHashFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.runtime.generated.HashFunction;
import org.apache.flink.table.runtime.generated.RecordEqualiser;
import org.apache.flink.table.runtime.sequencedmultisetstate.SequencedMultiSetStateContext;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.RowDataKeySerializer;

/**
 * Compares and hashes the map keys of an upsert materializer's state. Flink's serializer for them
 * holds instances of generated classes, which cannot travel to a task; this compiles them there.
 */
public final class GeneratedKeys implements RecordEqualiser, HashFunction, Serializable {
    private static final long serialVersionUID = 1L;

    private final GeneratedRecordEqualiser equaliserCode;
    private final GeneratedHashFunction hasherCode;

    private transient RecordEqualiser equaliser;
    private transient HashFunction hasher;

    private GeneratedKeys(SequencedMultiSetStateContext state) {
        equaliserCode = state.generatedKeyEqualiser;
        hasherCode = state.generatedKeyHashFunction;
    }

    public static TypeSerializer<?> serializerFor(SequencedMultiSetStateContext state) {
        GeneratedKeys keys = new GeneratedKeys(state);
        return new RowDataKeySerializer(
                state.keySerializer, keys, keys, keys.equaliserCode, keys.hasherCode);
    }

    @Override
    public boolean equals(RowData first, RowData second) {
        if (equaliser == null) {
            equaliser = equaliserCode.newInstance(Thread.currentThread().getContextClassLoader());
        }
        return equaliser.equals(first, second);
    }

    @Override
    public int hashCode(Object row) {
        if (hasher == null) {
            hasher = hasherCode.newInstance(Thread.currentThread().getContextClassLoader());
        }
        return hasher.hashCode(row);
    }
}
