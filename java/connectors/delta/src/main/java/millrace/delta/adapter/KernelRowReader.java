package millrace.delta.adapter;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.internal.parquet.ParquetFileReader.BatchReadSupport;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import millrace.delta.table.Column;
import millrace.delta.table.DataFiles;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;

/**
 * Reads rows with Kernel's converters. We drive parquet-java ourselves, as Kernel's own loop cannot
 * read a part of a file.
 */
final class KernelRowReader implements DataFiles.RowReader {
    private static final int BATCH_ROWS = 1024;

    private final String path;
    private final VectorGetter[] getters;
    private final GenericRowData constants;
    private final long[] deleted;
    private final BatchReadSupport converters;
    private final ParquetReader<Object> parquet;

    /** For each column its place in Kernel's batches, or -1 for a constant. */
    private final int[] ordinals;

    private final Queue<RowData> rows = new ArrayDeque<>();

    private int nextDeleted;
    private boolean ended;

    KernelRowReader(
            InputFile file,
            long start,
            long length,
            ParquetConfiguration configuration,
            StructType physicalSchema,
            List<Column> columns,
            GenericRowData constants,
            long[] deleted)
            throws IOException {
        path = file.path();
        getters = VectorGetter.of(columns);
        this.constants = constants;
        this.deleted = deleted;
        ordinals = new int[columns.size()];
        List<StructField> wanted = new ArrayList<>();
        for (int field = 0; field < ordinals.length; field++) {
            Column column = columns.get(field);
            StructField physical = physicalSchema.at(column.position);
            if (!column.isPartition() && !wanted.contains(physical)) {
                wanted.add(physical);
            }
            ordinals[field] = wanted.indexOf(physical);
        }
        converters = new BatchReadSupport(BATCH_ROWS, new StructType(wanted));
        parquet =
                new ParquetReader.Builder<Object>(forParquet(file), configuration) {
                    @Override
                    protected ReadSupport<Object> getReadSupport() {
                        return converters;
                    }
                }.withFileRange(start, start + length).build();
    }

    @Override
    public RowData read() throws IOException {
        try {
            while (rows.isEmpty() && !ended) {
                readBatch();
            }
        } catch (IOException | RuntimeException e) {
            throw new IOException("Cannot read " + path + ": " + e.getMessage(), e);
        }
        return rows.poll();
    }

    private void readBatch() throws IOException {
        BitSet isDeleted = new BitSet();
        int size = 0;
        for (; size < BATCH_ROWS && parquet.read() != null; size++) {
            long position = deleted.length == 0 ? -1 : parquet.getCurrentRowIndex();
            converters.finalizeCurrentRow(position);
            isDeleted.set(size, isDeleted(position));
        }
        ended = size < BATCH_ROWS;
        if (size == 0) {
            return;
        }
        ColumnarBatch batch = converters.getDataAsColumnarBatch(size);
        for (int row = isDeleted.nextClearBit(0);
                row < size;
                row = isDeleted.nextClearBit(row + 1)) {
            GenericRowData fields = new GenericRowData(ordinals.length);
            for (int field = 0; field < ordinals.length; field++) {
                fields.setField(
                        field,
                        ordinals[field] < 0
                                ? constants.getField(field)
                                : getters[field].get(batch.getColumnVector(ordinals[field]), row));
            }
            rows.add(fields);
        }
    }

    private boolean isDeleted(long position) {
        while (nextDeleted < deleted.length && deleted[nextDeleted] < position) {
            nextDeleted++;
        }
        return nextDeleted < deleted.length && deleted[nextDeleted] == position;
    }

    @Override
    public void close() throws IOException {
        parquet.close();
    }

    private static org.apache.parquet.io.InputFile forParquet(InputFile file) {
        return new org.apache.parquet.io.InputFile() {
            @Override
            public long getLength() throws IOException {
                return file.length();
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                var in = file.newStream();
                return new DelegatingSeekableInputStream(in) {
                    @Override
                    public long getPos() throws IOException {
                        return in.getPos();
                    }

                    @Override
                    public void seek(long position) throws IOException {
                        in.seek(position);
                    }
                };
            }

            @Override
            public String toString() {
                return file.path();
            }
        };
    }
}
