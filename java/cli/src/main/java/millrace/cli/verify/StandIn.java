package millrace.cli.verify;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.cli.Declarations;
import millrace.cli.TableCreations;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** A part of a job, with a recording sink that has the columns and the key of its own. */
final class StandIn {
    final ModifyOperation operation;

    private final String name;
    private final ResolvedSchema schema;
    private final Path folder;

    StandIn(Operation part, Path folder, CatalogManager catalogs) throws IOException {
        this.folder = Files.createDirectories(folder);
        CreateTableOperation created = Declarations.createdBy(part).orElse(null);
        if (part instanceof QueryOperation query) {
            name = "the result";
            schema = physical(query.getResolvedSchema(), false);
            operation = new SinkModifyOperation(table(List.of()), query);
        } else if (created != null) {
            name = created.getTableIdentifier().getObjectName();
            schema =
                    physical(
                            catalogs.resolveCatalogTable(TableCreations.tableOf(created))
                                    .getResolvedSchema(),
                            true);
            operation =
                    new SinkModifyOperation(table(List.of()), ((ModifyOperation) part).getChild());
        } else if (part instanceof SinkModifyOperation insert
                && !insert.isDelete()
                && !insert.isUpdate()) {
            ContextResolvedTable own = insert.getContextResolvedTable();
            name = own.getIdentifier().getObjectName();
            schema = physical(own.getResolvedSchema(), true);
            Map<String, String> partitions = insert.getStaticPartitions();
            operation =
                    new SinkModifyOperation(
                            table(List.copyOf(partitions.keySet())),
                            insert.getChild(),
                            partitions,
                            null,
                            false,
                            Map.of());
            copyConflictClause(insert, operation);
        } else {
            throw new ValidationException("Only queries and insertions can be verified.");
        }
    }

    /** Once the job has ended: turns its files into text. */
    JobRun.Output transcribe(ClassLoader loader) throws IOException {
        RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        DataStructureConverter<Object, Object> converter =
                DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        converter.open(loader);
        RowDataSerializer serializer = new RowDataSerializer(type);
        List<Path> files;
        try (Stream<Path> listed = Files.list(folder)) {
            files = listed.toList();
        }
        for (Path file : files) {
            try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
                    Writer out = Files.newBufferedWriter(Path.of(file + ".txt"))) {
                DataInputViewStreamWrapper view = new DataInputViewStreamWrapper(in);
                for (in.mark(1); in.read() >= 0; in.mark(1)) {
                    in.reset();
                    RowData row = serializer.deserialize(view);
                    out.write(ChangeText.of((Row) converter.toExternal(row)) + "\n");
                }
            }
            Files.delete(file);
        }
        List<Integer> key = Arrays.stream(schema.getPrimaryKeyIndexes()).boxed().toList();
        return new JobRun.Output(name, schema.getColumnNames(), key, folder.toString());
    }

    /** ON CONFLICT, which came with Flink 2.3. */
    private static void copyConflictClause(SinkModifyOperation from, ModifyOperation to) {
        Field clause = FieldUtils.getField(SinkModifyOperation.class, "conflictStrategy", true);
        try {
            if (clause != null) {
                clause.set(to, clause.get(from));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private ContextResolvedTable table(List<String> partitionKeys) {
        CatalogTable table =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .partitionKeys(partitionKeys)
                        .options(
                                Map.of(
                                        "connector",
                                        RecordingSinkFactory.NAME,
                                        RecordingSinkFactory.FOLDER.key(),
                                        folder.toString()))
                        .build();
        return ContextResolvedTable.anonymous(new ResolvedCatalogTable(table, schema));
    }

    /** All that a sink is given, metadata too, as plain columns. */
    @SuppressWarnings("deprecation") // Flink 1.20 has no other constructor.
    private static ResolvedSchema physical(ResolvedSchema schema, boolean withKey) {
        List<Column> columns =
                schema.getColumns().stream()
                        .filter(column -> !withKey || column.isPersisted())
                        .map(column -> (Column) Column.physical(column.getName(), typeOf(column)))
                        .toList();
        return new ResolvedSchema(
                columns, List.of(), schema.getPrimaryKey().filter(key -> withKey).orElse(null));
    }

    private static DataType typeOf(Column column) {
        return DataTypeUtils.removeTimeAttribute(column.getDataType());
    }
}
