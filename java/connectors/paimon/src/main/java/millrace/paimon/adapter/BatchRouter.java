package millrace.paimon.adapter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.edge.PartitionSorter;
import millrace.runtime.edge.RowGroups;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.sink.StoreSinkWrite;
import org.apache.paimon.flink.sink.StoreSinkWriteImpl;
import org.apache.paimon.io.RollingFileWriter;
import org.apache.paimon.io.RollingFileWriterImpl;
import org.apache.paimon.operation.AbstractFileStoreWrite.WriterContainer;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;

/**
 * Hands a batch to Paimon's writers as a {@link Bundle} for each bucket. Paimon does not look into
 * a bundle. So a batch goes row by row if it has a row that Paimon would drop, refuse or complete,
 * and when Paimon buffers rows, as it does once it has many writers.
 */
final class BatchRouter implements AutoCloseable {
    private static final int ROWS_PER_SIZE_CHECK = RollingFileWriter.CHECK_ROLLING_RECORD_CNT;

    private static final class Bucket {
        final BinaryRow partition;
        final int number;

        Bucket(BinaryRow partition, int number) {
            this.partition = partition;
            this.number = number;
        }
    }

    private final StoreSinkWriteImpl stock;
    private final NativeFormat format;
    private final WriterMembers members;
    private final boolean alwaysBuffers;
    private final int writersToSpill;
    private final long rowsPerFile;

    /** Those that are NOT NULL or have a default. */
    private final int[] guardedFields;

    private final BatchRows rows;
    private final Parcel parcel;
    private final Bundle bundle;
    private final PartitionSorter sorter;
    private final RowGroups groups = new RowGroups();
    private final BatchSlicer slicer = new BatchSlicer();

    /** Of one batch: its buckets, and the places of its rows' and a partition's among them. */
    private final List<Bucket> buckets = new ArrayList<>();

    private final int[] placeOfRow = new int[BatchRef.MAX_ROWS];
    private final int[] placeOfNumber;

    BatchRouter(
            StoreSinkWrite stock,
            NativeFormat format,
            WriterMembers members,
            FileStoreTable table,
            RowType type) {
        this.stock = (StoreSinkWriteImpl) stock;
        this.format = format;
        this.members = members;
        CoreOptions options = table.coreOptions();
        alwaysBuffers = options.useWriteBufferForAppend();
        writersToSpill = options.writeMaxWritersToSpill();
        rowsPerFile = options.targetFileRowNum();
        List<DataField> fields = table.rowType().getFields();
        guardedFields =
                IntStream.range(0, fields.size()).filter(i -> isGuarded(fields.get(i))).toArray();
        rows = new BatchRows(type);
        parcel = new Parcel(type.getFieldCount());
        bundle = new Bundle(type);
        sorter = new PartitionSorter(table.schema().projection(table.partitionKeys()));
        placeOfNumber = new int[Math.max(1, options.bucket())];
    }

    private static boolean isGuarded(DataField field) {
        return !field.type().isNullable() || field.defaultValue() != null;
    }

    void write(BatchRef batch) throws Exception {
        try {
            if (!alwaysBuffers && !(boolean) members.spills.get(files()) && isPlain(batch)) {
                BatchRef sorted = sorter.sort(batch);
                if (findBuckets(sorted) && !wouldSpill()) {
                    groups.forEach(
                            sorted,
                            placeOfRow,
                            buckets.size(),
                            (place, group) -> write(buckets.get(place), group));
                    return;
                }
            }
            rows.pointTo(batch);
            for (int row = 0; row < batch.size(); row++) {
                stock.write(row(row));
            }
        } finally {
            rows.release();
        }
    }

    private boolean isPlain(BatchRef batch) {
        rows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            RowData view = rows.view(row);
            if (view.getRowKind() != RowKind.INSERT && view.getRowKind() != RowKind.UPDATE_AFTER) {
                return false;
            }
            for (int field : guardedFields) {
                if (view.isNullAt(field)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** False if values that differ make one partition, where their rows must keep their order. */
    private boolean findBuckets(BatchRef sorted) {
        rows.pointTo(sorted);
        buckets.clear();
        Arrays.fill(placeOfNumber, -1);
        Set<BinaryRow> seen = new HashSet<>();
        for (int group = 0, row = 0; row < sorted.size(); group++) {
            BinaryRow partition = stock.getWrite().getPartition(row(row)).copy();
            if (!seen.add(partition)) {
                return false;
            }
            for (int first = buckets.size(); row < sorter.end(group); row++) {
                int number = placeOfNumber.length == 1 ? 0 : stock.getWrite().getBucket(row(row));
                if (placeOfNumber[number] < first) {
                    placeOfNumber[number] = buckets.size();
                    buckets.add(new Bucket(partition, number));
                }
                placeOfRow[row] = placeOfNumber[number];
            }
        }
        return true;
    }

    /** Paimon then rewrites what it has, and the sequence numbers tell how much that was. */
    private boolean wouldSpill() {
        long added = buckets.stream().filter(bucket -> writerOf(bucket) == null).count();
        return added > 0
                && added + files().writers().values().stream().mapToLong(Map::size).sum()
                        > writersToSpill;
    }

    /** Cuts bundles where Paimon would ask whether the file is full, so that it rolls there. */
    private void write(Bucket bucket, BatchRef group) throws Exception {
        int first = 0;
        // A write that compacts in full notes the bucket of each row that it is given.
        if (stock.getClass() != StoreSinkWriteImpl.class) {
            rows.pointTo(group);
            stock.write(row(first++));
        }
        while (first < group.size()) {
            RollingFileWriterImpl<?, ?> rolling = rollingWriterOf(bucket);
            long written = rolling == null ? 0 : rolling.recordCount();
            long inFile = rolling == null ? 0 : (long) members.rowsInFile.get(rolling);
            long untilCheck = ROWS_PER_SIZE_CHECK - written % ROWS_PER_SIZE_CHECK;
            int count =
                    (int)
                            Math.min(
                                    group.size() - first,
                                    Math.min(untilCheck, rowsPerFile - inFile));
            format.checkSizes(count == untilCheck);
            bundle.batch = slicer.slice(group, first, count);
            stock.getWrite().writeBundle(bucket.partition, bucket.number, bundle);
            format.checkSizes(true);
            first += count;
        }
    }

    private RollingFileWriterImpl<?, ?> rollingWriterOf(Bucket bucket) {
        WriterContainer<InternalRow> container = writerOf(bucket);
        return container == null
                ? null
                : (RollingFileWriterImpl<?, ?>)
                        members.rolling.get(members.sinkWriter.get(container.writer));
    }

    private WriterContainer<InternalRow> writerOf(Bucket bucket) {
        return files().writers().getOrDefault(bucket.partition, Map.of()).get(bucket.number);
    }

    private BaseAppendFileStoreWrite files() {
        return (BaseAppendFileStoreWrite) stock.getWrite().getWrite();
    }

    private InternalRow row(int row) {
        return parcel.of(rows.view(row));
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(sorter, groups, slicer);
    }
}
