package millrace.lab.data;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

public final class Types {
    private Types() {}

    public static String sql(LogicalType type) {
        return type.asSerializableString()
                .replace("VARCHAR(2147483647)", "STRING")
                .replace("VARBINARY(2147483647)", "BYTES");
    }

    public static boolean isText(LogicalType type) {
        return type.is(LogicalTypeFamily.CHARACTER_STRING);
    }

    public static boolean isCollection(LogicalType type) {
        return type.isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET);
    }

    /** Of a map; a multiset's values are counts. */
    public static LogicalType valueType(LogicalType map) {
        return map.is(LogicalTypeRoot.MAP) ? map.getChildren().get(1) : new IntType(false);
    }

    public static boolean contains(LogicalType type, Predicate<LogicalType> test) {
        return test.test(type) || type.getChildren().stream().anyMatch(t -> contains(t, test));
    }

    /** Whether they differ only in lengths, precisions and nullability. */
    public static boolean areAlike(LogicalType a, LogicalType b) {
        List<LogicalType> as = a.getChildren();
        List<LogicalType> bs = b.getChildren();
        return kindOf(a) == kindOf(b)
                && as.size() == bs.size()
                && IntStream.range(0, as.size()).allMatch(i -> areAlike(as.get(i), bs.get(i)));
    }

    private static LogicalTypeRoot kindOf(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR -> LogicalTypeRoot.VARCHAR;
            case BINARY -> LogicalTypeRoot.VARBINARY;
            default -> type.getTypeRoot();
        };
    }
}
