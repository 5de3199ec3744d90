package millrace.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.columnar.Conventions;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import millrace.columnar.Filter;
import millrace.columnar.FlinkInput;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;

/** What C++ is asked for each split of a Parquet table, as Flink's format was set up. */
final class ParquetReading implements SplitFormat.Factory {
    private static final long serialVersionUID = 1L;

    /** With these, parquet-java drops row groups, which then do not count in positions. */
    private static final List<String> FILTER_OPTIONS =
            List.of("parquet.private.read.filter.predicate", "parquet.read.filter");

    private final SourceColumns columns;
    private final Conventions conventions;
    private final List<FieldMatch> fields = new ArrayList<>();

    /** Null if all row groups are read. */
    private final Filter hint;

    private ParquetReading(SourceColumns columns, List<ResolvedExpression> filters) {
        this.columns = columns;
        conventions = FlinkParquet.conventions(columns.records, "isUtcTimestamp");
        String[] fileNames = PrivateField.read(columns.records, "projectedFields", String[].class);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < columns.origins.length; i++) {
            String name = columns.origins[i] < 0 ? null : fileNames[columns.origins[i]];
            names.add(name);
            fields.add(
                    name == null ? FieldMatch.constant() : byName(name, columns.type.getTypeAt(i)));
        }
        hint = new RowGroupFilter(columns.type, names).of(filters).orElse(null);
    }

    static boolean isFormat(Object format) {
        return FlinkParquet.is(format, "ParquetColumnarRowInputFormat");
    }

    /**
     * Requires: {@link #isFormat} of the columns' records.
     *
     * @param filters rows that fail one of them may be left out
     */
    static Claim<ParquetReading> claim(SourceColumns columns, List<ResolvedExpression> filters) {
        Optional<String> version = FlinkParquet.refusal(columns.records);
        if (version.isPresent()) {
            return Claim.declined(version.get());
        }
        HadoopOptions options = new HadoopOptions(columns.records, "hadoopConfig");
        ParquetReading reading = new ParquetReading(columns, filters);
        return options.refusal(FILTER_OPTIONS)
                .or(() -> formatRefusal(columns.records))
                .or(() -> ParquetScan.refusal(columns.type, reading.conventions))
                .map(Claim::<ParquetReading>declined)
                .orElse(Claim.of(reading));
    }

    private static Optional<String> formatRefusal(Object format) {
        if (PrivateField.read(format, "batchSize", Integer.class) < 1) {
            return Optional.of("parquet.batch-size is not positive");
        }
        return PrivateField.read(format, "isCaseSensitive", Boolean.class)
                ? Optional.empty()
                : Optional.of("the format ignores the case of names");
    }

    private static FieldMatch byName(String name, LogicalType type) {
        List<FieldMatch> children;
        if (type instanceof RowType) {
            children =
                    ((RowType) type)
                            .getFields().stream()
                                    .map(field -> byName(field.getName(), field.getType()))
                                    .collect(Collectors.toList());
        } else {
            children = new ArrayList<>();
            for (LogicalType child : type.getChildren()) {
                children.add(byName("", child));
            }
            if (type instanceof MultisetType) {
                children.add(FieldMatch.of(null, "", List.of()));
            }
        }
        return FieldMatch.of(null, name, children);
    }

    @Override
    public SplitFormat create(String demand, int batchSize, MetricGroup metrics) {
        return new ParquetBulkFormat(this, demand, batchSize, metrics);
    }

    RowType type() {
        return columns.type;
    }

    ParquetScan newScan(String demand, int batchSize) throws IOException {
        return new ParquetScan(columns.type, demand, batchSize, conventions);
    }

    ParquetReader open(ParquetScan scan, FileSourceSplit split, long position) throws IOException {
        FileRequest request =
                new FileRequest(fields)
                        .constants(columns.constants(split))
                        .bytes(split.offset(), split.length())
                        .skip(position)
                        .hint(hint);
        return scan.open(new FlinkInput(split.path()), request);
    }

    BulkFormat.Reader<RowData> openInFlink(
            Configuration config, FileSourceSplit split, long position) throws IOException {
        CheckpointedPosition restored =
                new CheckpointedPosition(CheckpointedPosition.NO_OFFSET, position);
        return position == 0
                ? columns.stock.createReader(config, split)
                : columns.stock.restoreReader(
                        config, split.updateWithCheckpointedPosition(restored));
    }
}
