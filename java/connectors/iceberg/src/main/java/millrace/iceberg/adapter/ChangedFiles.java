package millrace.iceberg.adapter;

import java.io.IOException;
import java.io.UncheckedIOException;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.flink.sink.TaskWriterFactory;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.TaskWriter;
import org.apache.iceberg.io.WriteResult;

/**
 * Changes a table with a primary key. Iceberg's own writer tracks the keys and decides for each row
 * which file it goes to. C++ writes the data files and the equality deletes.
 */
final class ChangedFiles implements TableFiles, FileWriterFactory<RowData> {
    private final int[] keys;
    private final BatchRows views;
    private final TaskWriterFactory<RowData> writers;

    private ParquetFiles data;
    private ParquetFiles deletes;
    private FileWriterFactory<RowData> stock;
    private TaskWriter<RowData> writer;

    ChangedFiles(SinkPlan plan) throws IOException {
        keys = plan.keys.stream().mapToInt(Integer::intValue).toArray();
        views = new BatchRows(plan.type);
        writers =
                plan.withFiles(
                        own -> {
                            stock = own;
                            return this;
                        });
        try {
            data = new ParquetFiles(plan, plan.layout);
            deletes = new ParquetFiles(plan, plan.deleteLayout);
            writer = writers.create();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void write(PartitionKey partition, BatchRef rows) throws IOException {
        views.pointTo(rows);
        for (int row = 0; row < rows.size(); row++) {
            writer.write(views.view(row));
        }
    }

    @Override
    public WriteResult complete() throws IOException {
        WriteResult completed = writer.complete();
        data.handOn();
        deletes.handOn();
        writer = writers.create();
        return completed;
    }

    @Override
    public DataWriter<RowData> newDataWriter(
            EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
        return open(data, file).asDataFile(spec, partition);
    }

    @Override
    public EqualityDeleteWriter<RowData> newEqualityDeleteWriter(
            EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
        ParquetAppender appender = open(deletes, file);
        return new EqualityDeleteWriter<>(
                appender, FileFormat.PARQUET, appender.location, spec, partition, null, null, keys);
    }

    @Override
    public PositionDeleteWriter<RowData> newPositionDeleteWriter(
            EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
        return stock.newPositionDeleteWriter(file, spec, partition);
    }

    private static ParquetAppender open(ParquetFiles files, EncryptedOutputFile file) {
        try {
            return files.open(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Iceberg's writer holds its position deletes on the heap, and so needs no closing. */
    @Override
    public void close() {
        IOUtils.closeAllQuietly(data, deletes);
    }
}
