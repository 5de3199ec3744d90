package millrace.tests.rigging;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FSDataOutputStreamWrapper;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The file system {@code rigged:}. It is the local one, unless a {@link Switch} says otherwise. */
public final class RiggedStorage extends SchemeStorage {
    public static final String SCHEME = "rigged";
    public static final String SWITCHES_OPTION = "tests.switches";

    private java.nio.file.Path switches;

    @Override
    public void configure(Configuration configuration) {
        switches = java.nio.file.Path.of(configuration.getString(SWITCHES_OPTION, ""));
    }

    public RiggedStorage() {
        super(SCHEME);
    }

    @Override
    public FileSystem create(URI uri) {
        return new Local() {
            @Override
            public FSDataInputStream open(Path path) throws IOException {
                stallIf(Switch.STALL_RESTORE, path);
                return super.open(path);
            }

            @Override
            public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
                return new FSDataOutputStreamWrapper(super.create(path, mode)) {
                    @Override
                    public void write(byte[] bytes, int offset, int size) throws IOException {
                        super.write(bytes, offset, size);
                        stallIf(Switch.STALL_UPLOAD, path);
                        if (Switch.FAIL_STORAGE.isOn(switches)) {
                            throw new IOException("the test asked this storage to fail");
                        }
                    }
                };
            }
        };
    }

    /** The JobManager, which has the metadata, is spared. */
    private void stallIf(Switch stall, Path path) {
        if (!path.getName().contains("_metadata") && stall.take(switches)) {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        }
    }
}
