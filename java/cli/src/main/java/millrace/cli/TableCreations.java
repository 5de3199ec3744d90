package millrace.cli;

import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

/** Flink's CREATE TABLE, whose signatures name a resolved table in 2.x and any table in 1.20. */
public final class TableCreations {
    private TableCreations() {}

    public static CatalogTable tableOf(CreateTableOperation create) {
        try {
            return (CatalogTable)
                    CreateTableOperation.class.getMethod("getCatalogTable").invoke(create);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Requires: {@code table} comes from {@link #tableOf}, or is a copy of such a one. */
    public static CreateTableOperation of(
            ObjectIdentifier name, CatalogTable table, boolean ignoreIfExists, boolean temporary) {
        try {
            return (CreateTableOperation)
                    CreateTableOperation.class.getConstructors()[0].newInstance(
                            name, table, ignoreIfExists, temporary);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
