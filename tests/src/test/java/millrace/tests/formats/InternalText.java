package millrace.tests.formats;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;

/** Flink's internal values and messages, as texts that are equal only if the originals are. */
public final class InternalText {
    private InternalText() {}

    /** The row's kind, and those of its fields that are {@code shown}. */
    public static String row(RowData row, LogicalType type, IntPredicate shown) {
        return row == null ? "no row" : row.getRowKind().shortString() + fields(row, type, shown);
    }

    public static String bytes(byte[] bytes) {
        if (bytes == null) {
            return "null";
        }
        StringBuilder text = new StringBuilder("<");
        for (byte b : bytes) {
            if (b >= ' ' && b < 0x7F && b != '%' && b != '>') {
                text.append((char) b);
            } else {
                text.append('%').append(HexFormat.of().toHexDigits(b));
            }
        }
        return text.append('>').toString();
    }

    private static String fields(RowData row, LogicalType type, IntPredicate shown) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        List<LogicalType> fields = type.getChildren();
        for (int i = 0; i < fields.size(); i++) {
            if (shown.test(i)) {
                LogicalType field = fields.get(i).copy(true);
                text.add(value(RowData.createFieldGetter(field, i).getFieldOrNull(row), field));
            }
        }
        return text.toString();
    }

    private static String value(Object value, LogicalType type) {
        List<LogicalType> parts = type.getChildren();
        if (value instanceof RowData row) {
            return fields(row, type, field -> true);
        } else if (value instanceof ArrayData array) {
            return elements(array, parts.get(0));
        } else if (value instanceof MapData map) {
            return elements(map.keyArray(), parts.get(0))
                    + "->"
                    + elements(map.valueArray(), parts.size() > 1 ? parts.get(1) : new IntType());
        } else if (value instanceof StringData text) {
            return bytes(text.toBytes());
        }
        return value instanceof byte[] bytes ? bytes(bytes) : String.valueOf(value);
    }

    private static String elements(ArrayData array, LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < array.size(); i++) {
            text.add(value(getter.getElementOrNull(array, i), type));
        }
        return text.toString();
    }
}
