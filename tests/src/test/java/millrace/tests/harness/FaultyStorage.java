package millrace.tests.harness;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import millrace.tests.rigging.SchemeStorage;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FSDataOutputStreamWrapper;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The file system {@code faulty:}. It is the local one, until a test makes a write go wrong. */
public final class FaultyStorage extends SchemeStorage {
    public static final String NO_SPACE = "No space left on device";

    private static final String SCHEME = "faulty";
    private static final AtomicReference<Fault> NEXT = new AtomicReference<>();

    /** Strikes once, after some bytes are in a file whose path has a given part. */
    public static final class Fault {
        private final String pathPart;
        private final boolean stalls;
        private final CountDownLatch over = new CountDownLatch(1);
        private volatile java.nio.file.Path file;

        private Fault(String pathPart, boolean stalls) {
            this.pathPart = pathPart;
            this.stalls = stalls;
            NEXT.set(this);
        }

        /** The file that it struck, or null. */
        public java.nio.file.Path file() {
            return file;
        }

        public void end() {
            over.countDown();
        }

        private void strike(Path path) throws IOException {
            file = java.nio.file.Path.of(path.getPath());
            if (!stalls) {
                throw new IOException(NO_SPACE);
            }
            try {
                over.await();
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
    }

    public static String uriOf(java.nio.file.Path folder) {
        return SCHEME + "://" + folder.toAbsolutePath();
    }

    public static Fault failNextWrite(String pathPart) {
        return new Fault(pathPart, false);
    }

    /** Until {@link Fault#end}, or an interrupt. */
    public static Fault stallNextWrite(String pathPart) {
        return new Fault(pathPart, true);
    }

    public FaultyStorage() {
        super(SCHEME);
    }

    @Override
    public FileSystem create(URI uri) {
        return new Local() {
            @Override
            public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
                return withFaults(path, super.create(path, mode));
            }
        };
    }

    private static FSDataOutputStream withFaults(Path path, FSDataOutputStream file) {
        return new FSDataOutputStreamWrapper(file) {
            @Override
            public void write(byte[] bytes, int offset, int size) throws IOException {
                super.write(bytes, offset, size);
                Fault fault = NEXT.get();
                if (fault != null
                        && path.getPath().contains(fault.pathPart)
                        && NEXT.compareAndSet(fault, null)) {
                    fault.strike(path);
                }
            }
        };
    }
}
