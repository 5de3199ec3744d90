package millrace.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicLong;
import millrace.runtime.NativeLibrary;
import millrace.runtime.TypeJson;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.functions.ZoneJson;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;

/** All the Parquet files that one source's reader reads. */
public final class ParquetScan implements AutoCloseable {
    private static final long[] ALL_POSITIONS = {0, Long.MAX_VALUE};
    private static final byte[] NO_BUFFER = {};

    private static final AtomicLong READ_IN_JVM = new AtomicLong();
    private static final AtomicLong REFUSED_IN_JVM = new AtomicLong();

    final BatchPool batches = new BatchPool();

    private final RowType type;
    private final AtomicLong read = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();

    // The lock guards these. Whoever holds it takes no reader's.
    private final Set<ParquetReader> readers = new HashSet<>();
    private byte[] spareBuffer = NO_BUFFER;
    private long handle;

    /** Why such rows cannot be read, as a phrase for EXPLAIN. Loads no library. */
    public static Optional<String> refusal(RowType type, Conventions conventions) {
        return ReadableTypes.refusal(type, conventions);
    }

    /** How many files or splits C++ has read to their end in this JVM. */
    public static long filesRead() {
        return READ_IN_JVM.get();
    }

    /** How many it has left to a connector. */
    public static long filesRefused() {
        return REFUSED_IN_JVM.get();
    }

    /** On the task's thread, whose memory budget it takes. */
    public ParquetScan(RowType type, String demand, int batchSize, Conventions conventions)
            throws IOException {
        NativeLibrary.loadArrow();
        this.type = type;
        ObjectNode config = JsonNodeFactory.instance.objectNode();
        config.put("batchSize", batchSize).put("conventions", conventions.ordinal());
        config.putRawValue("demand", new RawValue(demand)).set("type", TypeJson.of(type));
        if (conventions == Conventions.FLINK_LOCAL) {
            config.set("zone", ZoneJson.classic(TimeZone.getDefault()));
        }
        handle = NativeReading.createScan(config.toString().getBytes(UTF_8));
    }

    /** Shows those two counts of this scan among an operator's metrics. */
    public void report(MetricGroup metrics) {
        metrics.gauge("nativeFilesRead", (Gauge<Long>) read::get);
        metrics.gauge("nativeFilesRefused", (Gauge<Long>) refused::get);
    }

    /**
     * On any thread. Takes the input, and closes it also if it fails. Neither the file nor the
     * request is looked at before the first read.
     */
    public synchronized ParquetReader open(RandomInput input, FileRequest request)
            throws IOException {
        if (handle == 0) {
            IOUtils.closeQuietly(input);
            throw closed();
        }
        ParquetReader reader = new ParquetReader(this, input, request, spareBuffer);
        spareBuffer = NO_BUFFER;
        readers.add(reader);
        return reader;
    }

    synchronized long createReader(FileRequest request) throws IOException, NativeReading.Refusal {
        if (handle == 0) {
            throw closed();
        }
        byte[] json = RequestJson.of(request, type);
        long[] ranges = request.ranges == null ? ALL_POSITIONS : request.ranges;
        if (request.constants == null) {
            return NativeReading.createReader(handle, json, ranges, 0);
        }
        try (BatchBuilder row = new BatchBuilder(type, RequestJson.constants(request.fields), 1)) {
            row.add(request.constants);
            return NativeReading.createReader(handle, json, ranges, row.build().address());
        }
    }

    synchronized void forget(ParquetReader reader, byte[] buffer) {
        if (readers.remove(reader)) {
            spareBuffer = buffer;
        }
    }

    void countRead() {
        read.incrementAndGet();
        READ_IN_JVM.incrementAndGet();
    }

    void countRefused() {
        refused.incrementAndGet();
        REFUSED_IN_JVM.incrementAndGet();
    }

    private static IOException closed() {
        return new IOException("The scan of Parquet files is closed.");
    }

    /** Frees all its batches. A reader that is in use on another thread fails from then on. */
    @Override
    public void close() {
        List<ParquetReader> open;
        synchronized (this) {
            NativeReading.destroyScan(handle);
            handle = 0;
            open = List.copyOf(readers);
        }
        open.forEach(ParquetReader::release);
        batches.close();
    }
}
