package millrace.columnar;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Which Flink types C++ can write into which nodes of a Parquet schema. It relies on this. */
final class WritableTypes {
    /** Of rows and collections, the outermost row included. It keeps a level within a byte. */
    static final int MAX_DEPTH = 64;

    private WritableTypes() {}

    /** Why the children of {@code group} cannot hold values of {@code types}, by position. */
    static Optional<String> refusal(List<LogicalType> types, SchemaNode group, int depth) {
        if (depth > MAX_DEPTH) {
            return Optional.of("types nested more than " + MAX_DEPTH + " deep in Parquet");
        }
        if (types.isEmpty() || types.size() != group.children.size()) {
            return Optional.of("the fields of '" + group.name + "' in Parquet");
        }
        for (int i = 0; i < types.size(); i++) {
            Optional<String> refusal = refusalOfField(types.get(i), group.children.get(i), depth);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> refusalOfField(LogicalType type, SchemaNode node, int depth) {
        if (!node.isRepeated() && (node.id == null || node.id >= 0)) {
            if (node.isLeaf() && fits(type, node)) {
                return Optional.empty();
            }
            if (!node.isLeaf() && type.is(LogicalTypeRoot.ROW) && node.annotation.isEmpty()) {
                return refusal(type.getChildren(), node, depth + 1);
            }
            if (isCollection(type, node)) {
                List<LogicalType> parts = new ArrayList<>(type.getChildren());
                if (type.is(LogicalTypeRoot.MULTISET)) {
                    parts.add(new IntType(false));
                }
                return refusal(parts, node.children.get(0), depth + 1);
            }
        }
        return Optional.of("the type " + type.asSummaryString() + " in Parquet");
    }

    private static boolean isCollection(LogicalType type, SchemaNode node) {
        if (node.children.size() != 1 || !node.children.get(0).isRepeated()) {
            return false;
        }
        String inner = node.children.get(0).annotation;
        if (type.is(LogicalTypeRoot.ARRAY)) {
            return node.annotation.equals("LIST") && inner.isEmpty();
        }
        return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
                && node.annotation.equals("MAP")
                && (inner.isEmpty() || inner.equals("MAP_KEY_VALUE"));
    }

    private static boolean fits(LogicalType type, SchemaNode leaf) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return is(leaf, "BOOLEAN", "");
            case TINYINT:
            case SMALLINT:
            case INTEGER:
                return isInteger(leaf, "INT32");
            case BIGINT:
                return isInteger(leaf, "INT64");
            case FLOAT:
                return is(leaf, "FLOAT", "");
            case DOUBLE:
                return is(leaf, "DOUBLE", "");
            case DECIMAL:
                return leaf.annotation.equals("DECIMAL") && fitsDecimal(type, leaf);
            case CHAR:
            case VARCHAR:
                return is(leaf, "BINARY", "STRING");
            case BINARY:
            case VARBINARY:
                return is(leaf, "BINARY", "")
                        || is(leaf, "FIXED_LEN_BYTE_ARRAY", "")
                        || is(leaf, "FIXED_LEN_BYTE_ARRAY", "UUID");
            case DATE:
                return is(leaf, "INT32", "DATE");
            case TIME_WITHOUT_TIME_ZONE:
                return leaf.annotation.equals("TIME");
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return is(leaf, "INT96", "") || is(leaf, "INT64", "TIMESTAMP");
            default:
                return false;
        }
    }

    private static boolean fitsDecimal(LogicalType type, SchemaNode leaf) {
        int precision = Integer.parseInt(leaf.arguments.get(0));
        if (getPrecision(type) > precision
                || getScale(type) != Integer.parseInt(leaf.arguments.get(1))) {
            return false;
        }
        if (leaf.physical.equals("FIXED_LEN_BYTE_ARRAY")) {
            return leaf.length <= 16 && BigInteger.TEN.pow(precision).bitLength() < 8 * leaf.length;
        }
        return !leaf.physical.equals("BINARY") && DecimalData.isCompact(precision);
    }

    private static boolean isInteger(SchemaNode leaf, String physical) {
        return is(leaf, physical, "")
                || (is(leaf, physical, "INTEGER") && leaf.arguments.get(1).equals("true"));
    }

    private static boolean is(SchemaNode leaf, String physical, String annotation) {
        return leaf.physical.equals(physical) && leaf.annotation.equals(annotation);
    }
}
