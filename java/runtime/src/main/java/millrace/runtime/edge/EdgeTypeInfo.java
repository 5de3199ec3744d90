package millrace.runtime.edge;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.types.logical.RowType;

/** The type of a stream into a native operator: each value is a {@link BatchRef} or a RowData. */
public final class EdgeTypeInfo extends TypeInformation<Object> {
    private static final long serialVersionUID = 1L;

    private final RowType rowType;

    public EdgeTypeInfo(RowType rowType) {
        this.rowType = rowType;
    }

    @Override
    public TypeSerializer<Object> createSerializer(SerializerConfig config) {
        return new EdgeSerializer(rowType);
    }

    /** Flink 1.20 still has this form. */
    public TypeSerializer<Object> createSerializer(ExecutionConfig config) {
        return new EdgeSerializer(rowType);
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public Class<Object> getTypeClass() {
        return Object.class;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof EdgeTypeInfo;
    }

    @Override
    public boolean equals(Object other) {
        return canEqual(other) && rowType.equals(((EdgeTypeInfo) other).rowType);
    }

    @Override
    public int hashCode() {
        return rowType.hashCode();
    }

    @Override
    public String toString() {
        return "Batches of " + rowType.asSummaryString();
    }
}
