package millrace.files;

import java.io.IOException;
import java.util.List;
import millrace.columnar.WriteSpec;
import millrace.runtime.NativeLibrary;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.stream.compact.CompactBulkReader;
import org.apache.flink.connector.file.table.stream.compact.CompactContext;
import org.apache.flink.connector.file.table.stream.compact.CompactOperator;
import org.apache.flink.connector.file.table.stream.compact.CompactReader;
import org.apache.flink.connector.file.table.stream.compact.CompactWriter;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Flink's CompactOperator, whose loop from the small files into a large one carries batches. Which
 * files it joins, their names, their commit and its state stay Flink's.
 */
final class ParquetCompactor extends CompactOperator<Object> {
    private static final long serialVersionUID = 1L;

    private final String buildId = NativeLibrary.buildId();
    private final Readers readers;
    private final SinkBuckets buckets;
    private final WriteSpec spec;

    private transient TaskMemory memory;
    private transient FileEncoder encoder;

    /** Flink's factory of writers takes them from the buckets' builder, at its first use. */
    @SuppressWarnings("unchecked")
    private ParquetCompactor(Object stock, Readers readers, SinkBuckets buckets, WriteSpec spec) {
        super(
                PrivateField.read(stock, "fsFactory", SupplierWithException.class),
                readers,
                PrivateField.read(stock, "writerFactory", CompactWriter.Factory.class));
        this.readers = readers;
        this.buckets = buckets;
        this.spec = spec;
    }

    /** The spec is for rows of the table's own type. */
    @SuppressWarnings("unchecked")
    static Claim<ParquetCompactor> claim(
            Object stock, RowType type, SinkBuckets buckets, WriteSpec spec) {
        Object factory = PrivateField.read(stock, "readerFactory", Object.class);
        SourceColumns columns =
                new SourceColumns(PrivateField.read(factory, "format", BulkFormat.class), type);
        if (!ParquetReading.isFormat(columns.records)) {
            return Claim.notMine();
        }
        return ParquetReading.claim(columns, List.of())
                .map(reading -> new ParquetCompactor(stock, new Readers(reading), buckets, spec));
    }

    @Override
    public void open() throws Exception {
        super.open();
        NativeLibrary.require(buildId);
        memory = new TaskMemory(this);
        readers.format =
                readers.reading.create(
                        BatchBuilder.EVERYTHING, BatchRef.MAX_ROWS, getMetricGroup());
        readers.format.open();
        encoder = buckets.writeWith(stock -> new ParquetEncoder(spec));
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(super::close, encoder, readers.format, memory);
    }

    private static final class Readers implements CompactReader.Factory<Object> {
        private static final long serialVersionUID = 1L;

        final ParquetReading reading;

        transient SplitFormat format;

        Readers(ParquetReading reading) {
            this.reading = reading;
        }

        @Override
        public CompactReader<Object> create(CompactContext context) throws IOException {
            return CompactBulkReader.factory(format).create(context);
        }
    }
}
