package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import millrace.columnar.ParquetWriters;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subtask's files of one layout, until the committer has them. */
final class ParquetFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetFiles.class);

    private final SinkPlan plan;
    private final FileStatistics statistics;
    private final ParquetWriters writers;
    private final List<ParquetAppender> notHandedOn = new ArrayList<>();

    private FileIO io;

    ParquetFiles(SinkPlan plan, FileLayout layout) throws IOException {
        this.plan = plan;
        io = plan.refreshedIo();
        statistics = new FileStatistics(layout, plan.metrics);
        writers = new ParquetWriters(layout.spec);
    }

    /** Requires: the table is not encrypted. */
    ParquetAppender open(EncryptedOutputFile file) throws IOException {
        ParquetAppender appender =
                new ParquetAppender(file.encryptingOutputFile(), writers, statistics);
        notHandedOn.add(appender);
        return appender;
    }

    /** Requires: all are closed. */
    void handOn() {
        notHandedOn.clear();
        io = plan.refreshedIo();
    }

    /** Deletes the files that no commit will name, as far as it can. */
    @Override
    public void close() {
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
        writers.close();
    }
}
