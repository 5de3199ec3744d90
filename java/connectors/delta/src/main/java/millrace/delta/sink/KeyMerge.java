package millrace.delta.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.delta.table.Column;
import millrace.delta.table.Condition;
import millrace.delta.table.DataFile;
import millrace.delta.table.DataFiles;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.FileBounds;
import millrace.delta.table.FileShape;
import millrace.delta.table.SchemaMatch;
import millrace.delta.table.TableLayout;
import millrace.delta.table.TableVersion;
import millrace.delta.table.ValueText;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/**
 * Works out the commit of a checkpoint's changes by primary key, for one version of the table. It
 * copies on write: a file with an overridden row is replaced by one without, which every reader of
 * Delta understands. It holds the checkpoint's keys on the heap.
 */
final class KeyMerge {
    final List<DataFile> added = new ArrayList<>();
    final List<DataFile> removed = new ArrayList<>();

    /** Those of the added files that this merge made. */
    final List<DataFile> copies = new ArrayList<>();

    /** The writers' files that the commit does not add. */
    final List<DataFile> spent = new ArrayList<>();

    private final DataFiles files;
    private final TableLayout layout;
    private final List<Column> columns;
    private final List<Column> key;
    private final RowDataSerializer binaryKeys;
    private final Set<BinaryRowData> upserted = new HashSet<>();
    private final Set<BinaryRowData> deleted = new HashSet<>();

    KeyMerge(DeltaTable table, TableVersion version, List<Written> changes, WriteOptions options)
            throws IOException {
        files = table.files();
        layout = version.layout();
        // This refuses a column of a type that we cannot copy.
        columns = SchemaMatch.forWriting(table, layout, Column.rowType(table.columns(layout)));
        key = keyColumns(columns, changes.get(0).primaryKey);
        binaryKeys = new RowDataSerializer(Column.rowType(key));
        FileShape shape = options.shape(columns, version);
        try (PartitionedFiles survivors =
                PartitionedFiles.byRows(files, shape, options, ".parquet")) {
            for (Written written : changes) {
                mergeOwn(written.files, survivors);
            }
            mergeTable(version, survivors);
            copies.addAll(survivors.finish());
        }
        added.addAll(copies);
    }

    static List<Column> keyColumns(List<Column> columns, List<String> names) {
        List<Column> key = new ArrayList<>();
        for (String name : names) {
            Optional<Column> column = Column.find(columns, name);
            if (column.isEmpty()) {
                throw new DeltaException("The Delta table has lost the key's column %s.", name);
            }
            key.add(column.get());
        }
        return key;
    }

    /** As a file of deleted keys has them. */
    static List<Column> unpartitioned(List<Column> key) {
        return key.stream().map(Column::unpartitioned).collect(Collectors.toList());
    }

    /**
     * Goes from a writer's last file to its first. Its deletions leave other writers' rows alone: a
     * key that two writers saw has moved from one to the other.
     */
    private void mergeOwn(List<DataFile> written, PartitionedFiles survivors) throws IOException {
        Set<BinaryRowData> deletedLater = new HashSet<>();
        for (int i = written.size() - 1; i >= 0; i--) {
            DataFile file = written.get(i);
            if (file.path.endsWith(Written.DELETED_KEYS)) {
                find(file, unpartitioned(key), deletedLater::add);
                spent.add(file);
                continue;
            }
            BitSet overridden =
                    find(file, key, its -> deletedLater.contains(its) || !upserted.add(its));
            if (overridden.isEmpty()) {
                added.add(file);
            } else {
                copyWithout(file, overridden, survivors);
                spent.add(file);
            }
        }
        deleted.addAll(deletedLater);
    }

    private void mergeTable(TableVersion version, PartitionedFiles survivors) throws IOException {
        Condition inRange = keyRange();
        List<DataFile> candidates = new ArrayList<>();
        version.forEachFile(
                true,
                file -> {
                    if (inRange.mayHold(file, columns)) {
                        candidates.add(file.withoutStatistics());
                    }
                });
        for (DataFile file : candidates) {
            BitSet overridden =
                    find(file, key, its -> upserted.contains(its) || deleted.contains(its));
            if (!overridden.isEmpty()) {
                copyWithout(file, overridden, survivors);
                removed.add(file);
            }
        }
    }

    private Condition keyRange() {
        List<Condition> limits = new ArrayList<>();
        for (int field = 0; field < key.size(); field++) {
            Column column = key.get(field);
            RowData.FieldGetter getter = RowData.createFieldGetter(column.type, field);
            List<Object> values =
                    Stream.concat(upserted.stream(), deleted.stream())
                            .map(getter::getFieldOrNull)
                            .collect(Collectors.toList());
            if (Condition.isOrdered(column.type) && !values.contains(null)) {
                Object least = Collections.min(values, FileBounds::compare);
                Object greatest = Collections.max(values, FileBounds::compare);
                limits.add(limit(Condition.Kind.GREATER_OR_EQUAL, column, least));
                limits.add(limit(Condition.Kind.LESS_OR_EQUAL, column, greatest));
            }
        }
        return Condition.all(limits);
    }

    private static Condition limit(Condition.Kind kind, Column column, Object value) {
        boolean hasNoText =
                value instanceof StringData
                        && ValueText.decode(((StringData) value).toBytes()).isEmpty();
        return hasNoText
                ? Condition.ALWAYS
                : Condition.test(kind, column.name, ValueText.format(value, column.type));
    }

    /** The numbers of the rows whose keys pass. */
    private BitSet find(DataFile file, List<Column> keyInFile, Predicate<BinaryRowData> test)
            throws IOException {
        BitSet found = new BitSet();
        try (DataFiles.RowReader keys = files.readRows(file, 0, file.size, layout, keyInFile)) {
            int number = 0;
            for (RowData row; (row = keys.read()) != null; number = Math.incrementExact(number)) {
                found.set(number, test.test(binaryKeys.toBinaryRow(row).copy()));
            }
        }
        return found;
    }

    private void copyWithout(DataFile file, BitSet dropped, PartitionedFiles to)
            throws IOException {
        try (DataFiles.RowReader rows = files.readRows(file, 0, file.size, layout, columns)) {
            int number = 0;
            for (RowData row; (row = rows.read()) != null; number++) {
                if (!dropped.get(number)) {
                    to.write(row);
                }
            }
        }
    }
}
