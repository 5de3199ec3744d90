package millrace.lab.bench;

import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.ArrayDataSerializer;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Takes Flink's result as far as a kernel takes its own: texts, arrays and maps become bytes. Other
 * values are whole once they are in the operator's output row, which the JIT cannot optimize away.
 * One class for all types, so that the call to it is inlined.
 */
final class Materializer implements Consumer<RowData> {
    private final LogicalTypeRoot root;
    private final Object serializer;
    private final Materializer[] fields;

    /** Keeps the work from being dead code. */
    private long bytes;

    Materializer(LogicalType type) {
        root = type.getTypeRoot();
        serializer = InternalSerializers.create(type);
        fields = type.getChildren().stream().map(Materializer::new).toArray(Materializer[]::new);
    }

    @Override
    public void accept(RowData row) {
        read(row, 0);
    }

    private void read(RowData row, int position) {
        switch (root) {
            case CHAR, VARCHAR -> {
                if (!row.isNullAt(position)) {
                    BinaryStringData text = (BinaryStringData) row.getString(position);
                    text.ensureMaterialized();
                    bytes += text.getSizeInBytes();
                }
            }
            case ARRAY, MAP, MULTISET, ROW, STRUCTURED_TYPE -> readNested(row, position);
            default -> {}
        }
    }

    private void readNested(RowData row, int position) {
        if (row.isNullAt(position)) {
            return;
        }
        if (serializer instanceof ArrayDataSerializer arrays) {
            bytes += arrays.toBinaryArray(row.getArray(position)).getSizeInBytes();
        } else if (serializer instanceof MapDataSerializer maps) {
            bytes += maps.toBinaryMap(row.getMap(position)).getSizeInBytes();
        } else {
            RowData nested = row.getRow(position, fields.length);
            for (int i = 0; i < fields.length; i++) {
                fields[i].read(nested, i);
            }
        }
    }
}
