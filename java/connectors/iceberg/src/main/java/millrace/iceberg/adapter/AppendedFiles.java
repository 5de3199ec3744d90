package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchSlicer;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.WriteResult;

/** Appends to a table: one file is open for each partition, until it is full or completed. */
final class AppendedFiles implements TableFiles {
    /** Iceberg looks at a file's size only so often. */
    private static final int ROLLING_ROWS = 1000;

    private final SinkPlan plan;
    private final OutputFileFactory names;
    private final ParquetFiles files;
    private final BatchSlicer slicer;

    private final Map<PartitionKey, OpenFile> open = new HashMap<>();

    private WriteResult.Builder result = WriteResult.builder();

    AppendedFiles(SinkPlan plan) throws IOException {
        this.plan = plan;
        names = plan.names();
        files = new ParquetFiles(plan, plan.layout);
        slicer = new BatchSlicer();
    }

    @Override
    public void write(PartitionKey partition, BatchRef rows) throws IOException {
        for (int first = 0; first < rows.size(); ) {
            OpenFile file = open.get(partition);
            if (file == null) {
                file = new OpenFile(partition);
                open.put(partition, file);
            }
            int untilCheck = ROLLING_ROWS - (int) (file.appender.rows() % ROLLING_ROWS);
            int count = Math.min(untilCheck, rows.size() - first);
            file.appender.add(slicer.slice(rows, first, count));
            first += count;
            if (count == untilCheck && file.appender.length() >= plan.targetFileBytes) {
                open.remove(partition).finish();
            }
        }
    }

    @Override
    public WriteResult complete() throws IOException {
        for (OpenFile file : open.values()) {
            file.finish();
        }
        WriteResult completed = result.build();
        open.clear();
        files.handOn();
        result = WriteResult.builder();
        return completed;
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(files, slicer);
    }

    private final class OpenFile {
        final ParquetAppender appender;

        private final DataWriter<?> describer;

        OpenFile(PartitionKey partition) throws IOException {
            EncryptedOutputFile file =
                    partition == null ? names.newOutputFile() : names.newOutputFile(partition);
            appender = files.open(file);
            describer = appender.asDataFile(plan.spec, partition);
        }

        void finish() throws IOException {
            describer.close();
            result.addDataFiles(describer.toDataFile());
        }
    }
}
