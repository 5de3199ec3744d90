package millrace.iceberg.adapter;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.columnar.DecodedBatch;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetReader;
import millrace.columnar.UnsupportedFileException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.encryption.InputFilesDecryptor;
import org.apache.iceberg.flink.FlinkRowData;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.InputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of one file of a split. They come from C++ for as long as that is sure of them, and then
 * from Iceberg's own reader, which so decides whether and how a bad file fails the job.
 */
final class FileRuns implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(FileRuns.class);

    /** Iceberg's own default, since several such runs are on the heap at a time. */
    private static final int STOCK_RUN_ROWS = 2048;

    private final SplitDecoding decoding;
    private final FileScanTask task;
    private final InputFilesDecryptor inputs;

    private ParquetReader reader;
    private long given;

    private CloseableIterator<RowData> stock;
    private TypeSerializer<?>[] copiers;
    private RowData.FieldGetter[] getters;

    FileRuns(SplitDecoding decoding, FileScanTask task, InputFilesDecryptor inputs) {
        this.decoding = decoding;
        this.task = task;
        this.inputs = inputs;
    }

    /** Null at the end. A run may be empty. */
    Run next() throws IOException {
        if (stock == null) {
            try {
                return nextBatch();
            } catch (Declined | UnsupportedFileException e) {
                LOG.debug("Iceberg reads {}: {}", task.file().location(), e.getMessage());
                close();
                openStock();
            }
        }
        return nextRows();
    }

    private Run nextBatch() throws IOException {
        if (reader == null) {
            reader = openNative();
        }
        DecodedBatch batch = reader.read();
        if (batch == null) {
            return null;
        }
        given += batch.rows().size();
        return new Run(batch, decoding.slicer);
    }

    private ParquetReader openNative() throws IOException {
        if (task.file().format() != FileFormat.PARQUET) {
            throw new Declined("its format is " + task.file().format());
        }
        InputFile file = inputs.getInputFile(task);
        FileRequest request = decoding.surveys.request(task, file);
        if (!task.deletes().isEmpty()) {
            request.without(new DeleteMask(decoding, task, inputs).positions());
        }
        if (decoding.filter != null) {
            request.filter(decoding.filter);
        }
        return decoding.scan.open(new IcebergInput(file), request);
    }

    private void openStock() {
        RowType type = decoding.plan.type;
        copiers =
                type.getChildren().stream()
                        .map(InternalSerializers::create)
                        .toArray(TypeSerializer<?>[]::new);
        getters =
                IntStream.range(0, type.getFieldCount())
                        .mapToObj(i -> FlinkRowData.createFieldGetter(type.getTypeAt(i), i))
                        .toArray(RowData.FieldGetter[]::new);
        stock = decoding.plan.stockReader().open(task, inputs);
        for (long row = 0; row < given; row++) {
            stock.next();
        }
    }

    private Run nextRows() {
        List<RowData> rows = new ArrayList<>();
        while (rows.size() < STOCK_RUN_ROWS && stock.hasNext()) {
            rows.add(RowDataUtil.clone(stock.next(), null, decoding.plan.type, copiers, getters));
        }
        return rows.isEmpty() ? null : new Run(rows);
    }

    @Override
    public void close() throws IOException {
        Closeable open = stock != null ? stock : reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
