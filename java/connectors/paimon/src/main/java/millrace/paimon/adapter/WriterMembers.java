package millrace.paimon.adapter;

import millrace.runtime.PrivateField;
import org.apache.paimon.append.AppendOnlyWriter;
import org.apache.paimon.flink.sink.TableWriteOperator;
import org.apache.paimon.io.RollingFileWriterImpl;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.utils.SinkWriter;

/** The private members that a task reaches for when it writes. */
final class WriterMembers {
    final PrivateField provider =
            new PrivateField(TableWriteOperator.class, "storeSinkWriteProvider");

    final PrivateField tableFormat = new PrivateField(BaseAppendFileStoreWrite.class, "fileFormat");
    final PrivateField spills =
            new PrivateField(BaseAppendFileStoreWrite.class, "forceBufferSpill");

    final PrivateField bucketFormat = new PrivateField(AppendOnlyWriter.class, "fileFormat");
    final PrivateField sinkWriter = new PrivateField(AppendOnlyWriter.class, "sinkWriter");
    final PrivateField rolling = new PrivateField(SinkWriter.DirectSinkWriter.class, "writer");
    final PrivateField rowsInFile =
            new PrivateField(RollingFileWriterImpl.class, "currentFileRecordCount");

    /** Throws an IllegalStateException that names the first which is missing. */
    static void check() {
        new WriterMembers();
    }
}
