package millrace.runtime.state;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.SnappyStreamCompressionDecorator;
import org.apache.flink.runtime.state.StreamCompressionDecorator;
import org.apache.flink.runtime.state.UncompressedStreamCompressionDecorator;

/** Writes sections as one subtask's file of a canonical savepoint. */
final class CanonicalFile implements NativeMirror.Sink {
    private final FSDataOutputStream file;
    private final StreamCompressionDecorator compression;

    /** Null while the key group has no entries, which leaves its offset at 0, as Flink does. */
    private OutputStream keyGroup;

    private CanonicalFile(FSDataOutputStream file, boolean compresses) {
        this.file = file;
        compression =
                compresses
                        ? SnappyStreamCompressionDecorator.INSTANCE
                        : UncompressedStreamCompressionDecorator.INSTANCE;
    }

    static KeyGroupRangeOffsets write(
            SnapshotScope scope, Sections sections, FSDataOutputStream out) throws IOException {
        CanonicalFile sink = new CanonicalFile(out, scope.header.asksForCompression());
        NativeMirror mirror = new NativeMirror(scope.header.manifest, scope.maxParallelism);
        KeyGroupRangeOffsets offsets = new KeyGroupRangeOffsets(scope.range);
        out.write(scope.header.flinkHeader);
        for (int keyGroup : scope.range) {
            long offset = out.getPos();
            mirror.export(keyGroup, sections.open(keyGroup), sink);
            if (sink.keyGroup != null) {
                offsets.setKeyGroupOffset(keyGroup, offset);
                sink.keyGroup.close(); // Leaves the file open.
                sink.keyGroup = null;
            }
        }
        return offsets;
    }

    @Override
    public void accept(byte[] bytes) throws IOException {
        if (keyGroup == null) {
            keyGroup = compression.decorateWithCompression(file);
        }
        keyGroup.write(bytes);
    }
}
