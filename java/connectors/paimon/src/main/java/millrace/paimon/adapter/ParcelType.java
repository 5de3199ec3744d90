package millrace.paimon.adapter;

import java.io.IOException;
import millrace.runtime.connector.Portable;
import millrace.runtime.edge.EdgeTypeInfo;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * The type of the stream into Paimon's writer. A parcel travels as its content does on any edge.
 */
final class ParcelType extends GenericTypeInfo<Parcel> implements Portable {
    private static final long serialVersionUID = 1L;

    private final RowType type;

    ParcelType(RowType type) {
        super(Parcel.class);
        this.type = type;
    }

    @Override
    public TypeSerializer<Parcel> createSerializer(SerializerConfig config) {
        return new Serializer(
                new EdgeTypeInfo(type).createSerializer(config), type.getFieldCount());
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }

    private static final class Serializer extends TypeSerializer<Parcel> implements Portable {
        private static final long serialVersionUID = 1L;

        private final TypeSerializer<Object> edge;
        private final int fields;

        private transient Parcel received;

        Serializer(TypeSerializer<Object> edge, int fields) {
            this.edge = edge;
            this.fields = fields;
        }

        @Override
        public void serialize(Parcel parcel, DataOutputView target) throws IOException {
            edge.serialize(parcel.content(), target);
        }

        @Override
        public Parcel deserialize(DataInputView source) throws IOException {
            if (received == null) {
                received = createInstance();
            }
            Object content = edge.deserialize(source);
            return received.of(content, content instanceof RowData ? (RowData) content : null);
        }

        @Override
        public Parcel deserialize(Parcel reuse, DataInputView source) throws IOException {
            return deserialize(source);
        }

        /** The writer keeps nothing of what it is given, so a chain need not copy. */
        @Override
        public Parcel copy(Parcel from) {
            return from;
        }

        @Override
        public Parcel copy(Parcel from, Parcel reuse) {
            return from;
        }

        @Override
        public void copy(DataInputView source, DataOutputView target) throws IOException {
            edge.copy(source, target);
        }

        @Override
        public Parcel createInstance() {
            return new Parcel(fields);
        }

        @Override
        public TypeSerializer<Parcel> duplicate() {
            return new Serializer(edge.duplicate(), fields);
        }

        @Override
        public boolean isImmutableType() {
            return false;
        }

        @Override
        public int getLength() {
            return -1;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Serializer && edge.equals(((Serializer) other).edge);
        }

        @Override
        public int hashCode() {
            return edge.hashCode();
        }

        @Override
        public TypeSerializerSnapshot<Parcel> snapshotConfiguration() {
            throw new UnsupportedOperationException("Parcels are never part of a state.");
        }

        private Object writeReplace() {
            return Portable.envelope(this);
        }
    }
}
