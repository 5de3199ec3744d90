package millrace.iceberg.adapter;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import millrace.columnar.FileRequest;
import millrace.runtime.PrivateField;
import millrace.runtime.PrivateMethod;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetReader;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PartitionUtil;

/**
 * Lets Iceberg's own reader open a Parquet file, and takes from it which columns and row groups it
 * would read. Its choice of row groups, by statistics, dictionaries and Bloom filters, drops rows
 * that its row filter would pass, and so decides what a position in a checkpoint means. A file that
 * it cannot open fails here with its own error.
 */
final class FileSurveys {
    private final ScanPlan plan;

    private final Class<?> confClass = Members.iceberg("parquet.ReadConf");
    private final Class<?> messageType = Members.parquet("schema.MessageType");
    private final Class<?> rowGroup = Members.parquet("hadoop.metadata.BlockMetaData");

    private final PrivateField conf = Members.field(ParquetReader.class, "conf");
    private final PrivateField projection = Members.field(confClass, "projection");
    private final PrivateField rowGroups = Members.field(confClass, "rowGroups");
    private final PrivateField skipped = Members.field(confClass, "shouldSkip");
    private final Method firstRow = Members.method(rowGroup, "getRowIndexOffset");
    private final Method rowCount = Members.method(rowGroup, "getRowCount");
    private final Method leaves = Members.method(messageType, "getPaths");
    private final Method toSchema =
            Members.method(ParquetSchemaUtil.class, "convertAndPrune", messageType);

    FileSurveys(ScanPlan plan) {
        this.plan = plan;
    }

    /**
     * For the rows that Iceberg would read, before its filter and its deletes.
     *
     * @throws Declined if C++ cannot be told how to find the fields
     */
    FileRequest request(FileScanTask task, InputFile file) throws IOException {
        Object survey;
        try (CloseableIterable<RowData> rows = stockRows(task, file, plan.schema)) {
            rows.iterator();
            survey = conf.get(rows);
        }
        return FieldMatches.request(plan.schema, fileSchema(survey), constants(task))
                .ranges(ranges(survey));
    }

    /** The same rows, from Iceberg's reader. Requires: the schema has the fields of the filter. */
    CloseableIterable<RowData> stockRows(FileScanTask task, InputFile file, Schema schema) {
        ReadBuilder<RowData, ?> builder =
                FormatModelRegistry.readBuilder(task.file().format(), RowData.class, file);
        if (plan.nameMapping != null) {
            builder.withNameMapping(NameMappingParser.fromJson(plan.nameMapping));
        }
        return builder.project(schema)
                .idToConstant(constants(task))
                .split(task.start(), task.length())
                .caseSensitive(plan.caseSensitive)
                .filter(task.residual())
                .reuseContainers()
                .build();
    }

    private static Map<Integer, ?> constants(FileScanTask task) {
        return PartitionUtil.constantsMap(task, RowDataUtil::convertConstant);
    }

    /** The columns that are read, with the file's names and the table's ids. */
    private Schema fileSchema(Object survey) {
        Object columns = projection.get(survey);
        Schema schema;
        try {
            schema = PrivateMethod.invoke(toSchema, null, columns);
        } catch (RuntimeException e) {
            throw new Declined("a column has no type in Iceberg: " + e);
        }
        long withIds =
                TypeUtil.indexById(schema.asStruct()).values().stream()
                        .filter(field -> field.type().isPrimitiveType())
                        .count();
        if (withIds != PrivateMethod.<List<?>>invoke(leaves, columns).size()) {
            throw new Declined("a nested column has no field id");
        }
        return schema;
    }

    private long[] ranges(Object survey) {
        List<?> groups = (List<?>) rowGroups.get(survey);
        boolean[] skip = (boolean[]) skipped.get(survey);
        LongStream.Builder ranges = LongStream.builder();
        for (int i = 0; i < skip.length; i++) {
            long first = PrivateMethod.invoke(firstRow, groups.get(i));
            long count = PrivateMethod.invoke(rowCount, groups.get(i));
            if (first < 0 || count < 0) {
                throw new Declined("a row group has no position");
            }
            if (!skip[i] && count > 0) {
                ranges.add(first).add(first + count);
            }
        }
        return ranges.build().toArray();
    }
}
