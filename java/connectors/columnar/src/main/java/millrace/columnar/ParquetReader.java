package millrace.columnar;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Reads one file, for one thread at a time. Any thread may close it. */
public final class ParquetReader implements Closeable {
    private static final long GROUP_NANOS = 1_000_000;
    private static final int MAX_GROUP = 8;

    private final ParquetScan scan;
    private final RandomInput input;
    private final FileRequest request;
    private final InputCallbacks callbacks;

    private boolean ended;
    private boolean failed;
    private IOException deferred;

    // The lock guards these, and is never held during a read.
    private long handle;
    private boolean reading;
    private boolean released;
    private boolean closed;

    ParquetReader(ParquetScan scan, RandomInput input, FileRequest request, byte[] buffer) {
        this.scan = scan;
        this.input = input;
        this.request = request;
        callbacks = new InputCallbacks(input, request.deleted, buffer);
    }

    /**
     * The next batch, or null at the end. It never waits for a batch to be closed.
     *
     * @throws UnsupportedFileException for a corrupt file too; what the input throws passes through
     */
    public DecodedBatch read() throws IOException {
        if (ended) {
            return null;
        }
        enter();
        try {
            failed = true;
            DecodedBatch batch = decode();
            failed = false;
            return batch;
        } catch (NativeReading.Refusal refusal) {
            scan.countRefused();
            String message =
                    "Millrace leaves "
                            + input.path()
                            + " to the connector: "
                            + refusal.getMessage();
            LoggerFactory.getLogger(ParquetReader.class).info(message);
            throw new UnsupportedFileException(message);
        } finally {
            leave();
        }
    }

    /**
     * The batches that a millisecond gives, or none at the end: to wake a task for a light batch
     * costs nearly as much as to decode it. What fails behind a batch is thrown by the next call.
     */
    public List<DecodedBatch> readGroup() throws IOException {
        if (deferred != null) {
            throw deferred;
        }
        long deadline = System.nanoTime() + GROUP_NANOS;
        List<DecodedBatch> group = new ArrayList<>();
        try {
            for (DecodedBatch batch; (batch = read()) != null; ) {
                group.add(batch);
                if (group.size() == MAX_GROUP || System.nanoTime() - deadline >= 0) {
                    break;
                }
            }
        } catch (IOException e) {
            if (group.isEmpty()) {
                throw e;
            }
            deferred = e;
        }
        return group;
    }

    private DecodedBatch decode() throws IOException, NativeReading.Refusal {
        if (handle == 0) {
            handle = scan.createReader(request);
        }
        long memory = scan.batches.take();
        DecodedBatch batch = null;
        try {
            long progress = NativeReading.read(handle, callbacks, memory);
            if (progress < 0) {
                ended = true;
                scan.countRead();
                return null;
            }
            batch = scan.batches.lend(memory, progress);
            if (batch == null) {
                throw cannotGoOn();
            }
            return batch;
        } finally {
            if (batch == null) {
                scan.batches.put(memory);
            }
        }
    }

    private synchronized void enter() throws IOException {
        if (released || reading) {
            throw cannotGoOn();
        }
        reading = true;
    }

    private synchronized void leave() {
        reading = false;
        if (released || ended || failed) {
            release();
        }
    }

    private IOException cannotGoOn() {
        return new IOException("The reader of " + input.path() + " is closed, or has failed.");
    }

    /** Frees the native memory: now, or when the read that is under way ends. */
    synchronized void release() {
        released = true;
        if (!reading) {
            if (handle != 0) {
                NativeReading.destroyReader(handle);
                handle = 0;
            }
            scan.forget(this, callbacks.buffer);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            release();
        }
        input.close();
    }
}
