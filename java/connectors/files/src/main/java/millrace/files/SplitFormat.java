package millrace.files;

import java.io.IOException;
import java.io.Serializable;
import millrace.runtime.connector.BatchSourceReader;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.metrics.MetricGroup;

/**
 * Turns the splits of one task into the records of a {@link BatchSourceReader}. As in Flink's table
 * formats, a position is the number of rows since the start of the split. It never leaves its task.
 */
abstract class SplitFormat
        implements BulkFormat<Object, FileSourceSplit>, BatchSourceReader.Decoding {
    private static final long serialVersionUID = 1L;

    /** What a plan holds in its place. The result takes nothing native until it is opened. */
    interface Factory extends Serializable {
        SplitFormat create(String demand, int batchSize, MetricGroup metrics);
    }

    /** On the fetcher's thread. The split itself has no position. */
    abstract Reader<Object> read(Configuration config, FileSourceSplit split, long position)
            throws IOException;

    @Override
    public final Reader<Object> createReader(Configuration config, FileSourceSplit split)
            throws IOException {
        return read(config, split, 0);
    }

    @Override
    public final Reader<Object> restoreReader(Configuration config, FileSourceSplit split)
            throws IOException {
        return read(
                config,
                split.updateWithCheckpointedPosition(null),
                split.getReaderPosition()
                        .map(CheckpointedPosition::getRecordsAfterOffset)
                        .orElse(0L));
    }

    /** The enumerator asks Flink's format. */
    @Override
    public final boolean isSplittable() {
        throw new UnsupportedOperationException();
    }

    @Override
    public final TypeInformation<Object> getProducedType() {
        return TypeInformation.of(Object.class);
    }
}
