package millrace.iceberg.adapter;

import java.io.Serializable;
import java.util.List;
import millrace.columnar.Conventions;
import millrace.columnar.Filter;
import millrace.columnar.ParquetScan;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.Schema;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.source.RowDataFileScanTaskReader;
import org.apache.iceberg.io.FileIO;

/** What a source reads, as Iceberg's RowDataReaderFunction has it. */
final class ScanPlan implements Serializable {
    private static final long serialVersionUID = 1L;

    final Schema tableSchema;
    final Schema schema;
    final String nameMapping;
    final boolean caseSensitive;
    final FileIO io;
    final EncryptionManager encryption;

    /** For each reader. */
    final long limit;

    /** Of the values that Iceberg gives, which ignores a declared length or precision of time. */
    final RowType type;

    private final List<Expression> filters;

    ScanPlan(Object function, RowType declared) {
        tableSchema = Members.read(function, "tableSchema");
        schema = Members.read(function, "readSchema");
        nameMapping = Members.read(function, "nameMapping");
        caseSensitive = Members.read(function, "caseSensitive");
        io = Members.read(function, "io");
        encryption = Members.read(function, "encryption");
        filters = Members.read(function, "filters");
        long pushed = Members.read(function, "limit");
        limit = pushed > 0 ? pushed : Long.MAX_VALUE;
        type = FlinkSchemaUtil.convert(schema);

        if (!(encryption instanceof PlaintextEncryptionManager)) {
            throw new Declined("the table is encrypted");
        }
        requireSameForm(declared, type, false);
        ParquetScan.refusal(type, Conventions.ICEBERG)
                .ifPresent(
                        reason -> {
                            throw new Declined(reason);
                        });

        // What a task will ask for.
        filter();
        new FileSurveys(this);
    }

    /** Null if none was pushed. */
    Filter filter() {
        return filters == null || filters.isEmpty()
                ? null
                : RowFilters.translate(filters, schema, caseSensitive);
    }

    RowDataFileScanTaskReader stockReader() {
        return new RowDataFileScanTaskReader(
                tableSchema, schema, nameMapping, caseSensitive, filters);
    }

    /**
     * @param packed whether the values lie in Flink's binary form of an array or a map
     */
    private static void requireSameForm(LogicalType declared, LogicalType given, boolean packed) {
        boolean same =
                declared.getTypeRoot() == given.getTypeRoot()
                        || bothAre(LogicalTypeFamily.CHARACTER_STRING, declared, given)
                        || bothAre(LogicalTypeFamily.BINARY_STRING, declared, given);
        if (same && packed && declared.is(LogicalTypeFamily.TIMESTAMP)) {
            same = LogicalTypeChecks.getPrecision(declared) > 3;
        }
        if (!same) {
            throw new Declined(
                    "Iceberg gives "
                            + given.asSummaryString()
                            + " for the declared "
                            + declared.asSummaryString());
        }
        for (int i = 0; i < declared.getChildren().size(); i++) {
            requireSameForm(
                    declared.getChildren().get(i),
                    given.getChildren().get(i),
                    packed || !declared.is(LogicalTypeRoot.ROW));
        }
    }

    private static boolean bothAre(LogicalTypeFamily family, LogicalType one, LogicalType other) {
        return one.is(family) && other.is(family);
    }
}
