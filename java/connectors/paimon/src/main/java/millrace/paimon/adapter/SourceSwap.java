package millrace.paimon.adapter;

import java.util.Optional;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetScan;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.FlinkConnectorOptions;
import org.apache.paimon.flink.FlinkConnectorOptions.WatermarkEmitStrategy;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.flink.NestedProjectedRowData;
import org.apache.paimon.flink.source.ContinuousFileStoreSource;
import org.apache.paimon.flink.source.FlinkSource;
import org.apache.paimon.flink.source.PaimonDataStreamSource;
import org.apache.paimon.flink.source.StaticFileStoreSource;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.system.ReadOptimizedTable;
import org.apache.paimon.types.RowType;

/** Decides whether a Paimon source is read natively, and swaps it if so. */
final class SourceSwap {
    private SourceSwap() {}

    static Claim<NativeSource> claim(TableBoundary boundary) {
        Table table = PrivateField.read(boundary.table(), "table", Table.class);
        if (!(table instanceof FileStoreTable || table instanceof ReadOptimizedTable)) {
            return Claim.declined("the table is a system table or a format table");
        }
        if (!(boundary.transformation() instanceof SourceTransformation)) {
            return Claim.declined("the table's splits are read by an operator of Paimon's");
        }
        SourceTransformation<?, ?, ?> scan =
                (SourceTransformation<?, ?, ?>) boundary.transformation();
        Object stock = scan.getSource();
        if (stock instanceof PaimonDataStreamSource) {
            stock = PrivateField.read(stock, "source", Object.class);
        }
        if (stock.getClass() != StaticFileStoreSource.class
                && stock.getClass() != ContinuousFileStoreSource.class) {
            return Claim.declined("the source is Paimon's " + stock.getClass().getSimpleName());
        }
        FlinkSource files = (FlinkSource) stock;
        RowType readType = PrivateField.read(files, "readBuilder", ReadBuilder.class).readType();
        CoreOptions options = new CoreOptions(table.options());
        Optional<String> refusal = refusal(options, readType);
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        ReaderMembers.check();
        NestedProjectedRowData nested =
                PrivateField.read(files, "rowData", NestedProjectedRowData.class);
        PrivateField source = TransformationFields.source();
        WatermarkEmitStrategy watermarks =
                Options.fromMap(table.options())
                        .get(FlinkConnectorOptions.SCAN_WATERMARK_EMIT_STRATEGY);
        boolean merges =
                table instanceof FileStoreTable
                        && !table.primaryKeys().isEmpty()
                        && !options.deletionVectorsEnabled();
        return Claim.of(
                new NativeSource() {
                    @Override
                    public void install(SourceSpec spec) {
                        source.set(scan, new BatchSource(files, readType, nested, spec));
                    }

                    @Override
                    public boolean savesWork() {
                        return !merges;
                    }

                    @Override
                    public boolean reusesRows() {
                        return true;
                    }

                    @Override
                    public boolean emitsWatermarksOnEvent() {
                        return watermarks == WatermarkEmitStrategy.ON_EVENT;
                    }
                });
    }

    private static Optional<String> refusal(CoreOptions options, RowType readType) {
        String format = options.fileFormatString();
        if (!format.equals(CoreOptions.FILE_FORMAT_PARQUET)) {
            return Optional.of("the format " + format + " has no native file reader");
        }
        // How many rows of a corrupt file get out depends on how far its reader looks ahead.
        if (options.scanIgnoreCorruptFile()) {
            return Optional.of("the source ignores corrupt files");
        }
        return Types.refusal(readType)
                .or(
                        () ->
                                ParquetScan.refusal(
                                        LogicalTypeConversion.toLogicalType(readType),
                                        Conventions.PAIMON));
    }
}
