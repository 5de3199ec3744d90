package millrace.fluss.adapter;

import java.util.Arrays;
import org.apache.fluss.metadata.SchemaGetter;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.record.LogRecordReadContext;
import org.apache.fluss.types.RowType;
import org.apache.fluss.utils.Projection;
import org.apache.fluss.utils.SchemaUtil;

/**
 * Which columns a scan's log batches have. A tablet server sends only the projected ones, in the
 * table's order. Without a projection, and in a remote log, a batch has all of its own schema's.
 * Fluss counterpart: LogRecordReadContext.
 */
final class LogLayout {
    private final TableInfo table;
    private final boolean remote;
    private final Projection projection;
    private final SchemaGetter schemas;

    /** The projection may be null. */
    LogLayout(TableInfo table, boolean remote, Projection projection, SchemaGetter schemas) {
        this.table = table;
        this.remote = remote;
        this.projection = projection;
        this.schemas = schemas;
    }

    /** May ask the cluster for the schema. */
    RowType storedType(int schemaId) {
        if (isProjectedByServer()) {
            return projection.projectInOrder(table.getRowType());
        }
        return schemaId == table.getSchemaId()
                ? table.getRowType()
                : schemas.getSchema(schemaId).getRowType();
    }

    /** For each of the scan's fields, which of the stored it is, or -1 if it was added later. */
    int[] origins(int schemaId, int fieldCount) {
        if (isProjectedByServer()) {
            return Arrays.copyOf(projection.getReorderingIndexes(), fieldCount);
        }
        int[] origins = new int[fieldCount];
        Arrays.setAll(origins, i -> projection == null ? i : projection.getProjection()[i]);
        if (schemaId != table.getSchemaId()) {
            int[] mapping =
                    SchemaUtil.getIndexMapping(
                            schemas.getSchema(schemaId), schemas.getSchema(table.getSchemaId()));
            Arrays.setAll(origins, i -> mapping[origins[i]]);
        }
        return origins;
    }

    /** The scanner's own belongs to the fetcher's thread. */
    LogRecordReadContext newContext() {
        return LogRecordReadContext.createReadContext(table, remote, projection, schemas);
    }

    private boolean isProjectedByServer() {
        return projection != null && !remote;
    }
}
