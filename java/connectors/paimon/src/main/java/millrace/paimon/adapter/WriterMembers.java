package millrace.paimon.adapter;

import millrace.runtime.PrivateField;
import org.apache.paimon.append.AppendOnlyWriter;
import org.apache.paimon.flink.sink.TableWriteOperator;
import org.apache.paimon.io.KeyValueFileWriterFactory;
import org.apache.paimon.io.RollingFileWriterImpl;
import org.apache.paimon.memory.MemoryPoolFactory;
import org.apache.paimon.mergetree.MergeTreeWriter;
import org.apache.paimon.mergetree.compact.MergeTreeCompactManager;
import org.apache.paimon.mergetree.compact.MergeTreeCompactRewriter;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.utils.SinkWriter;

/** The private members that a task reaches for when it writes. */
final class WriterMembers {
    final PrivateField provider =
            new PrivateField(TableWriteOperator.class, "storeSinkWriteProvider");

    final PrivateField pages = new PrivateField(MemoryPoolFactory.class, "innerPool");

    final PrivateField spills =
            new PrivateField(BaseAppendFileStoreWrite.class, "forceBufferSpill");
    final PrivateField appendFormat = new PrivateField(AppendOnlyWriter.class, "fileFormat");
    final PrivateField sinkWriter = new PrivateField(AppendOnlyWriter.class, "sinkWriter");
    final PrivateField rolling = new PrivateField(SinkWriter.DirectSinkWriter.class, "writer");
    final PrivateField rowsInFile =
            new PrivateField(RollingFileWriterImpl.class, "currentFileRecordCount");

    final PrivateField flushedFiles = new PrivateField(MergeTreeWriter.class, "writerFactory");
    final PrivateField compaction = new PrivateField(MergeTreeWriter.class, "compactManager");
    final PrivateField rewriter = new PrivateField(MergeTreeCompactManager.class, "rewriter");
    final PrivateField compactedFiles =
            new PrivateField(MergeTreeCompactRewriter.class, "writerFactory");
    final PrivateField formatContext =
            new PrivateField(KeyValueFileWriterFactory.class, "formatContext");
    final PrivateField formats = new PrivateField(formatContext.type(), "formatFactory");

    /** Throws an IllegalStateException that names the first which is missing. */
    static void check() {
        new WriterMembers();
    }
}
