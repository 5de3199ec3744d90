package millrace.delta.sink;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.delta.table.Column;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableLayout;

/** Checks that files which were written for one layout of a table are right for a later one. */
final class LayoutChange {
    private LayoutChange() {}

    /** Columns may have been renamed under column mapping, or added if they can be NULL. */
    static void requireHarmless(DeltaTable table, TableLayout written, TableLayout current) {
        written.requireSameTable(current, table.path());
        Optional<String> harm =
                current.findsColumnsById() && written.columnMapping.equals("none")
                        ? Optional.of("its columns are now found by id")
                        : harm(table.columns(written), table.columns(current));
        if (harm.isPresent()) {
            throw new DeltaException(
                    "Another writer has changed the schema of the Delta table at %s, and the files"
                            + " of this job no longer fit it: %s.",
                    table.path(), harm.get());
        }
    }

    private static Optional<String> harm(List<Column> written, List<Column> current) {
        Map<String, Column> left = new LinkedHashMap<>();
        current.forEach(column -> left.put(column.physicalName, column));
        for (Column was : written) {
            Column is = left.remove(was.physicalName);
            Optional<String> harm =
                    is == null ? Optional.of("the column " + was.name + " is gone") : harm(was, is);
            if (harm.isPresent()) {
                return harm;
            }
        }
        return left.values().stream()
                .filter(added -> added.required || added.isPartition())
                .findFirst()
                .map(added -> "the new column " + added.name + " needs a value");
    }

    private static Optional<String> harm(Column was, Column is) {
        if (was.isPartition() != is.isPartition()) {
            return Optional.of("the partition columns differ in " + is.name);
        }
        if (is.required && !was.required) {
            return Optional.of("the column " + is.name + " is now NOT NULL");
        }
        if (was.children.isEmpty()
                ? !was.type.equals(is.type)
                : !is.type.is(was.type.getTypeRoot())) {
            return Optional.of("the column " + is.name + " is now of the type " + is.type);
        }
        return harm(was.children, is.children);
    }
}
