package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.columnar.ParquetWriters;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchSlicer;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.WriteResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The data files of one subtask: one is open for each partition, until it is full or a checkpoint
 * comes. A file is handed on only once its stream has closed.
 */
final class AppendedFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AppendedFiles.class);

    /** Iceberg looks at a file's size only so often. */
    private static final int ROLLING_ROWS = 1000;

    private final SinkPlan plan;
    private final OutputFileFactory names;
    private final FileStatistics statistics;
    private final ParquetWriters writers;
    private final BatchSlicer slicer;

    private final Map<PartitionKey, OpenFile> open = new HashMap<>();
    private final List<ParquetAppender> notHandedOn = new ArrayList<>();

    private WriteResult.Builder result = WriteResult.builder();
    private FileIO io;

    AppendedFiles(SinkPlan plan) throws IOException {
        this.plan = plan;
        names = plan.names();
        io = plan.refreshedIo();
        statistics = new FileStatistics(plan.layout, plan.metrics);
        writers = new ParquetWriters(plan.layout.spec);
        slicer = new BatchSlicer();
    }

    void write(PartitionKey partition, BatchRef rows) throws IOException {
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

    /** Finishes all files, and begins anew. */
    WriteResult complete() throws IOException {
        for (OpenFile file : open.values()) {
            file.finish();
        }
        WriteResult completed = result.build();
        open.clear();
        notHandedOn.clear();
        result = WriteResult.builder();
        io = plan.refreshedIo();
        return completed;
    }

    /** Deletes the files that no commit will name, as far as it can. */
    @Override
    public void close() throws Exception {
        for (ParquetAppender file : notHandedOn) {
            try {
                if (file.abandon()) {
                    io.deleteFile(file.location);
                }
            } catch (RuntimeException e) {
                LOG.warn("The uncommitted file {} could not be deleted.", file.location, e);
            }
        }
        notHandedOn.clear();
        IOUtils.closeAll(writers, slicer);
    }

    private final class OpenFile {
        final ParquetAppender appender;

        private final DataWriter<?> describer;

        OpenFile(PartitionKey partition) throws IOException {
            EncryptedOutputFile file =
                    partition == null ? names.newOutputFile() : names.newOutputFile(partition);
            appender = new ParquetAppender(file.encryptingOutputFile(), writers, statistics);
            notHandedOn.add(appender);
            describer =
                    new DataWriter<>(
                            appender,
                            FileFormat.PARQUET,
                            appender.location,
                            plan.spec,
                            partition,
                            file.keyMetadata());
        }

        void finish() throws IOException {
            describer.close();
            result.addDataFiles(describer.toDataFile());
        }
    }
}
