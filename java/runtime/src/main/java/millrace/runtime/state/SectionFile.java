package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;

/** Reads a full snapshot. */
final class SectionFile implements Sections, Closeable {
    private final KeyGroupsStateHandle handle;
    private final FSDataInputStream in;

    SectionFile(KeyGroupsStateHandle handle) throws IOException {
        this.handle = handle;
        in = handle.openInputStream();
    }

    /** Comes before any section. */
    SnapshotHeader readHeader() throws IOException {
        return SnapshotHeader.read(in);
    }

    @Override
    public InputStream open(int keyGroup) throws IOException {
        in.seek(handle.getOffsetForKeyGroup(keyGroup));
        return in;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
