package millrace.delta.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.columnar.DeferredOutput;
import millrace.delta.table.Column;
import millrace.delta.table.DataFile;
import millrace.delta.table.DataFiles;
import millrace.delta.table.FileShape;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.edge.PartitionSorter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;

/** Appends rows to an open file for each partition. */
final class PartitionedFiles implements Destination {
    private static final int ROWS_PER_SIZE_CHECK = 128;

    private final DataFiles files;
    private final Encoding encoding;
    private final WriteOptions options;
    private final String suffix;
    private final Partitioning partitioning;
    private final RowType type;

    /** The least recently written comes first. */
    private final Map<Map<String, String>, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);

    private final List<DataFile> finished = new ArrayList<>();

    // Made for the first batch, as they need the native library.
    private PartitionSorter sorter;
    private BatchSlicer slicer;
    private BatchRows rows;

    /** Takes the encoding. */
    PartitionedFiles(
            DataFiles files,
            FileShape shape,
            Encoding encoding,
            WriteOptions options,
            String suffix) {
        this.files = files;
        this.encoding = encoding;
        this.options = options;
        this.suffix = suffix;
        partitioning = new Partitioning(shape);
        type = Column.rowType(shape.columns);
    }

    static PartitionedFiles byRows(
            DataFiles files, FileShape shape, WriteOptions options, String suffix) {
        Encoding encoding = new RowEncoding(files, shape, options.bufferBytes);
        return new PartitionedFiles(files, shape, encoding, options, suffix);
    }

    @Override
    public void write(RowData row) throws IOException {
        OpenFile file = fileOf(partitioning.values(row));
        file.encoder.write(row);
        if (++file.rows % ROWS_PER_SIZE_CHECK == 0) {
            finishIfLarge(file);
        }
        while (encoding.isFull()) {
            finish(Collections.max(open.values(), Comparator.comparingLong(OpenFile::heldBytes)));
        }
    }

    @Override
    public void write(BatchRef batch) throws IOException {
        if (partitioning.fields.length == 0) {
            write(batch, fileOf(Map.of()));
            return;
        }
        if (sorter == null) {
            sorter = new PartitionSorter(partitioning.fields);
            slicer = new BatchSlicer();
            rows = new BatchRows(type);
        }
        BatchRef sorted = sorter.sort(batch);
        rows.pointTo(sorted);
        for (int group = 0, first = 0; first < sorted.size(); first = sorter.end(group++)) {
            OpenFile file = fileOf(partitioning.values(rows.view(first)));
            write(slicer.slice(sorted, first, sorter.end(group) - first), file);
        }
        rows.release();
    }

    private void write(BatchRef batch, OpenFile file) throws IOException {
        file.encoder.write(batch);
        finishIfLarge(file);
    }

    private OpenFile fileOf(Map<String, String> partition) throws IOException {
        OpenFile file = open.get(partition);
        if (file == null) {
            if (open.size() >= options.maxOpenFiles) {
                finish(open.values().iterator().next());
            }
            file = new OpenFile(partition);
            open.put(partition, file);
        }
        return file;
    }

    private void finishIfLarge(OpenFile file) throws IOException {
        if (file.encoder.size() >= options.fileBytes) {
            finish(file);
        }
    }

    private void finish(OpenFile file) throws IOException {
        String statistics = file.encoder.finish();
        file.out.close();
        open.remove(file.partition);
        long now = System.currentTimeMillis();
        finished.add(
                new DataFile(file.path, file.partition, file.out.size(), now, statistics, null));
    }

    @Override
    public List<DataFile> finish() throws IOException {
        for (OpenFile file : List.copyOf(open.values())) {
            finish(file);
        }
        files.sync(finished);
        List<DataFile> result = List.copyOf(finished);
        finished.clear();
        return result;
    }

    @Override
    public void close() throws IOException {
        try (encoding;
                PartitionSorter lastSorter = sorter;
                BatchSlicer lastSlicer = slicer) {
            for (OpenFile file : open.values()) {
                file.discard();
            }
            for (DataFile file : finished) {
                files.delete(file.path);
            }
        }
    }

    private final class OpenFile {
        final Map<String, String> partition;
        final String path;
        final DeferredOutput out;
        final Encoding.Encoder encoder;

        long rows;

        OpenFile(Map<String, String> partition) throws IOException {
            this.partition = partition;
            path = Partitioning.newPath(partition, suffix);
            out = new DeferredOutput(() -> files.create(path));
            encoder = encoding.open(out);
        }

        long heldBytes() {
            return encoder.heldBytes();
        }

        /** Leaves no file. */
        void discard() throws IOException {
            if (out.exists()) {
                IOUtils.closeQuietly(out);
                files.delete(path);
            }
        }
    }
}
