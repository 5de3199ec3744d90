package millrace.columnar;

import java.io.EOFException;
import java.io.IOException;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** A file of one of Flink's file systems. */
public final class FlinkInput implements RandomInput {
    private final Path path;
    private final FileSystem system;
    private final FSDataInputStream in;

    public FlinkInput(Path path) throws IOException {
        this.path = path;
        system = path.getFileSystem();
        in = system.open(path);
    }

    @Override
    public String path() {
        return path.toString();
    }

    @Override
    public long length() throws IOException {
        return system.getFileStatus(path).getLen();
    }

    @Override
    public void read(long position, byte[] to, int size) throws IOException {
        in.seek(position);
        if (in.readNBytes(to, 0, size) < size) {
            throw new EOFException(path + " ends before byte " + (position + size));
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
