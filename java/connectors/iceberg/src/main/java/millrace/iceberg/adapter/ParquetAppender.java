package millrace.iceberg.adapter;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import millrace.columnar.DeferredOutput;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WrittenFile;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;

/** One Parquet file that C++ writes, in the form that Iceberg's writers of files take. */
final class ParquetAppender implements FileAppender<RowData> {
    final String location;

    private final DeferredOutput out;
    private final ParquetWriter writer;
    private final FileStatistics statistics;

    private long rows;
    private Metrics metrics = new Metrics(0L, null, null, null, null);
    private List<Long> splitOffsets;
    private long finalLength = -1;

    ParquetAppender(OutputFile file, ParquetWriters writers, FileStatistics statistics)
            throws IOException {
        this.statistics = statistics;
        location = file.location();
        out = new DeferredOutput(file::createOrOverwrite);
        writer = writers.open(out);
    }

    DataWriter<RowData> asDataFile(PartitionSpec spec, StructLike partition) {
        return new DataWriter<>(this, FileFormat.PARQUET, location, spec, partition, null);
    }

    void add(BatchRef batch) throws IOException {
        writer.write(batch);
        rows += batch.size();
    }

    @Override
    public void add(RowData row) {
        try {
            writer.write(row);
            rows++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long rows() {
        return rows;
    }

    @Override
    public long length() {
        return finalLength >= 0 ? finalLength : writer.size();
    }

    /** Finishes the file. Without rows there is none. */
    @Override
    public void close() throws IOException {
        if (finalLength >= 0) {
            return;
        }
        if (rows == 0) {
            writer.close();
            finalLength = 0;
            return;
        }
        WrittenFile file = writer.finish();
        out.close();
        Object footer = statistics.footerOf(file);
        metrics = statistics.metrics(file, footer);
        splitOffsets = statistics.splitOffsets(footer);
        finalLength = file.bytes;
    }

    /** Returns whether there is a file, whole or not, to delete. */
    boolean abandon() {
        writer.close();
        if (finalLength < 0) {
            IOUtils.closeQuietly(out);
        }
        return out.exists();
    }

    @Override
    public Metrics metrics() {
        return metrics;
    }

    @Override
    public List<Long> splitOffsets() {
        return splitOffsets;
    }
}
