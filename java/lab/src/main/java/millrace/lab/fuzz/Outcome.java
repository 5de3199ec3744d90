package millrace.lab.fuzz;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import millrace.lab.data.Describe;
import millrace.lab.data.Parts;
import millrace.lab.data.Types;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * An emitted row, or a failure.
 *
 * @param seen the values as a sink reads them, or the class of the root exception
 * @param bytes the binary row; none for a failure
 * @param failure the root exception; null for a row
 */
record Outcome(String seen, byte[] bytes, Throwable failure) {
    private static final byte[] NONE = {};

    static Outcome of(Throwable failure) {
        return failure.getCause() == null
                ? new Outcome("throws " + failure.getClass().getName(), NONE, failure)
                : of(failure.getCause());
    }

    static Outcome of(RowData row, RowType type, RowDataSerializer serializer) {
        RowData fields = (RowData) byFields(row, type);
        String seen = Describe.value(fields, type);
        BinaryRowData binary = serializer.toBinaryRow(fields);
        return new Outcome(
                seen,
                BinarySegmentUtils.copyToBytes(
                        binary.getSegments(), binary.getOffset(), binary.getSizeInBytes()),
                null);
    }

    /** For values that vary. */
    static Outcome ofNulls(RowData row, RowType type) {
        List<String> nulls =
                Parts.of(row, type).stream().map(v -> v == null ? "NULL" : "a value").toList();
        return new Outcome(nulls.toString(), NONE, null);
    }

    boolean failed() {
        return failure != null;
    }

    boolean matches(Outcome other) {
        return seen.equals(other.seen) && Arrays.equals(bytes, other.bytes);
    }

    String describe(boolean withBytes) {
        return seen
                + (failed() ? ": " + failure.getMessage() : "")
                + (withBytes ? " serialized as " + HexFormat.of().formatHex(bytes) : "");
    }

    /**
     * A column holds a row's fields, not its bytes. Where the spare room in those would show, the
     * planner's BuiltRows makes a query fall back. Arrays and maps keep their bytes.
     */
    private static Object byFields(Object value, LogicalType type) {
        if (value == null || !Parts.isNested(type) || Types.isCollection(type)) {
            return value;
        }
        List<Object> fields = Parts.of(value, type);
        for (int i = 0; i < fields.size(); i++) {
            fields.set(i, byFields(fields.get(i), Parts.typeAt(type, i)));
        }
        return Parts.assemble(fields, type);
    }
}
