package millrace.paimon.adapter;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
import millrace.runtime.state.TaskMemory;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.FlinkRowData;
import org.apache.paimon.format.BundleFormatWriter;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatWriterFactory;
import org.apache.paimon.format.SimpleStatsExtractor;
import org.apache.paimon.io.BundleRecords;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.statistics.SimpleColStatsCollector;
import org.apache.paimon.types.RowType;

/**
 * Paimon's Parquet format, but C++ encodes the files. Those of a level or a changelog whose
 * compression it lacks keep Paimon's encoder.
 *
 * <p>Threading: the files of the task's thread share their encoders. Compaction has another thread,
 * which may outlive the task; each of its files has an encoder of its own.
 */
final class NativeFormat extends FileFormat implements AutoCloseable {
    private final FileFormat stock;
    private final TaskMemory memory;
    private final Thread task = Thread.currentThread();

    /** By compression. All the files of one sink have the same type. */
    private final Map<String, Optional<WriteSpec>> specs = new ConcurrentHashMap<>();

    private final Map<String, ParquetWriters> shared = new HashMap<>();

    private boolean checksSizes = true;

    /** Takes the hold on the memory. */
    NativeFormat(CoreOptions options, TaskMemory memory) {
        super(options.fileFormatString());
        stock = FileFormat.fileFormat(options);
        this.memory = memory;
    }

    /** Paimon asks for a file's size after every bundle, but only after some rows. */
    void checkSizes(boolean check) {
        checksSizes = check;
    }

    @Override
    public FormatWriterFactory createWriterFactory(RowType type) {
        return (out, compression) -> {
            Optional<WriteSpec> spec =
                    specs.computeIfAbsent(
                            compression,
                            unused -> FileSettings.of(stock, type, compression).value());
            if (spec.isEmpty()) {
                return stock.createWriterFactory(type).create(out, compression);
            }
            if (Thread.currentThread() != task) {
                memory.chargeThisThread();
                ParquetWriters own = new ParquetWriters(spec.get());
                try {
                    return new Writer(own.open(out), own);
                } catch (IOException | RuntimeException e) {
                    own.close();
                    throw e;
                }
            }
            if (!shared.containsKey(compression)) {
                shared.put(compression, new ParquetWriters(spec.get()));
            }
            return new Writer(shared.get(compression).open(out), null);
        };
    }

    @Override
    public FormatReaderFactory createReaderFactory(
            RowType type, RowType projected, List<Predicate> filters) {
        return stock.createReaderFactory(type, projected, filters);
    }

    @Override
    public void validateDataFields(RowType type) {
        stock.validateDataFields(type);
    }

    @Override
    public Optional<SimpleStatsExtractor> createStatsExtractor(
            RowType type, SimpleColStatsCollector.Factory[] collectors) {
        return stock.createStatsExtractor(type, collectors);
    }

    @Override
    public void close() throws Exception {
        shared.values().forEach(ParquetWriters::close);
        memory.close();
    }

    /** Paimon closes a file that it abandons too, and then deletes it. */
    private final class Writer implements BundleFormatWriter {
        private final ParquetWriter file;
        private final FlinkRowData row = new FlinkRowData(null);

        /** Null if it shares its encoder. */
        private final ParquetWriters own;

        private Object footer;

        Writer(ParquetWriter file, ParquetWriters own) {
            this.file = file;
            this.own = own;
        }

        @Override
        public void writeBundle(BundleRecords bundle) throws IOException {
            file.write(((Bundle) bundle).batch);
        }

        @Override
        public void addElement(InternalRow element) throws IOException {
            file.write(row.replace(element));
        }

        @Override
        public boolean reachTargetSize(boolean suggested, long target) {
            return suggested && checksSizes && file.size() >= target;
        }

        @Override
        public void close() throws IOException {
            try (own;
                    file) {
                footer = Footers.asInMemory(file.finish());
            }
        }

        @Override
        public Object writerMetadata() {
            return footer;
        }
    }
}
