package millrace.tests.parquet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import millrace.columnar.Conventions;
import millrace.columnar.DecodedBatch;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import millrace.columnar.FlinkInput;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.columnar.RandomInput;
import millrace.columnar.UnsupportedFileException;
import millrace.runtime.edge.BatchRows;
import millrace.tests.formats.InternalText;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.formats.parquet.ParquetColumnarRowInputFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/** The rows that a reader gave of a Parquet file, and what stopped it, if anything. */
record Outcome(List<String> rows, Throwable failure) {
    static RowType type(String fields) {
        return (RowType)
                LogicalTypeParser.parse("ROW<" + fields + ">", Outcome.class.getClassLoader());
    }

    static String text(RowData row, RowType type) {
        return InternalText.row(row, type, field -> true);
    }

    static List<FieldMatch> byName(LogicalType type) {
        List<FieldMatch> matches = new ArrayList<>();
        for (LogicalType part : type.getChildren()) {
            String name = type instanceof RowType r ? r.getFieldNames().get(matches.size()) : null;
            matches.add(FieldMatch.of(null, name, byName(part)));
        }
        return matches;
    }

    static RandomInput input(Path file) throws IOException {
        return new FlinkInput(new org.apache.flink.core.fs.Path(file.toUri()));
    }

    static Outcome ofMillrace(Path file, RowType type, Conventions conventions) throws IOException {
        try (ParquetScan scan = new ParquetScan(type, "true", 100, conventions)) {
            return ofMillrace(scan, file, type, new FileRequest(byName(type)), r -> text(r, type));
        }
    }

    static Outcome ofMillrace(
            ParquetScan scan,
            Path file,
            RowType type,
            FileRequest request,
            Function<RowData, String> text)
            throws IOException {
        List<String> rows = new ArrayList<>();
        List<DecodedBatch> batches = new ArrayList<>();
        Throwable failure = null;
        try (ParquetReader reader = scan.open(input(file), request)) {
            for (DecodedBatch batch; (batch = reader.read()) != null; ) {
                batches.add(batch);
            }
        } catch (UnsupportedFileException e) {
            failure = e;
        }
        // Only now, as they must outlive later batches and their reader.
        BatchRows views = new BatchRows(type);
        for (DecodedBatch batch : batches) {
            views.pointTo(batch.rows());
            for (int row = 0; row < batch.rows().size(); row++) {
                rows.add(text.apply(views.view(row)));
            }
            views.release();
            batch.close();
        }
        return new Outcome(rows, failure);
    }

    static Outcome ofFlink(Path file, RowType type, boolean utc) throws IOException {
        return ofFlink(file, type, utc, 0, Files.size(file));
    }

    static Outcome ofFlink(Path file, RowType type, boolean utc, long start, long length) {
        var format =
                ParquetColumnarRowInputFormat.<FileSourceSplit>createPartitionedFormat(
                        new org.apache.hadoop.conf.Configuration(false),
                        type,
                        InternalTypeInfo.of(type),
                        List.of(),
                        null,
                        70,
                        utc,
                        true);
        var path = new org.apache.flink.core.fs.Path(file.toUri());
        List<String> rows = new ArrayList<>();
        try (BulkFormat.Reader<RowData> reader =
                format.createReader(
                        new Configuration(), new FileSourceSplit("", path, start, length, 0, 0))) {
            for (var batch = reader.readBatch(); batch != null; batch = reader.readBatch()) {
                for (var record = batch.next(); record != null; record = batch.next()) {
                    rows.add(text(record.getRecord(), type));
                }
                batch.releaseBatch();
            }
            return new Outcome(rows, null);
        } catch (IOException | RuntimeException | LinkageError e) {
            return new Outcome(rows, e);
        }
    }
}
