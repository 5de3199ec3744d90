package millrace.paimon.adapter;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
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
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;

/**
 * Paimon's Parquet format, but C++ encodes the files that the task's thread writes. Compaction has
 * a thread of its own, and so keeps Paimon's encoder.
 */
final class NativeFormat extends FileFormat implements AutoCloseable {
    private final FileFormat stock;
    private final WriteSpec spec;
    private final Thread task = Thread.currentThread();

    private ParquetWriters writers;
    private boolean checksSizes = true;

    NativeFormat(FileStoreTable table, WriteSpec spec) {
        super(table.coreOptions().fileFormatString());
        stock = FileFormat.fileFormat(table.coreOptions());
        this.spec = spec;
    }

    /** Paimon asks for a file's size after every bundle, but only after some rows. */
    void checkSizes(boolean check) {
        checksSizes = check;
    }

    @Override
    public FormatWriterFactory createWriterFactory(RowType type) {
        if (Thread.currentThread() != task) {
            return stock.createWriterFactory(type);
        }
        return (out, compression) -> {
            if (writers == null) {
                writers = new ParquetWriters(spec);
            }
            return new Writer(writers.open(out));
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
    public void close() {
        if (writers != null) {
            writers.close();
        }
    }

    /** Paimon closes a file that it abandons too, and then deletes it. */
    private final class Writer implements BundleFormatWriter {
        private final ParquetWriter file;
        private final FlinkRowData row = new FlinkRowData(null);

        private Object footer;

        Writer(ParquetWriter file) {
            this.file = file;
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
            try (file) {
                footer = Footers.asInMemory(file.finish());
            }
        }

        @Override
        public Object writerMetadata() {
            return footer;
        }
    }
}
