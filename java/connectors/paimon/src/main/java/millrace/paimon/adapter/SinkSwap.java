package millrace.paimon.adapter;

import java.util.Optional;
import millrace.paimon.HookedFactory;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.sink.TableWriteOperator;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;

/**
 * Decides whether a Paimon sink is written natively, and swaps it if so. Paimon maps Flink's rows
 * to its own, may partition them, and writes them. Only the map is replaced: the partitioner and
 * the writer's operator stay Paimon's, and take each batch for one row, a {@link Parcel}. Where
 * Paimon must see each row, the map stays too, and C++ only encodes the files.
 */
final class SinkSwap implements NativeSink {
    private final PrivateField factory = TransformationFields.operatorFactory();
    private final PrivateField outputType = new PrivateField(Transformation.class, "outputType");

    private final TableBoundary boundary;
    private final FileStoreTable table;
    private final Transformation<?> writer;

    private SinkSwap(TableBoundary boundary, FileStoreTable table, Transformation<?> writer) {
        this.boundary = boundary;
        this.table = table;
        this.writer = writer;
    }

    static Claim<NativeSink> claim(TableBoundary boundary) {
        Table any = PrivateField.read(boundary.table(), "table", Table.class);
        Optional<Transformation<?>> writer =
                boundary.parts().stream().filter(SinkSwap::isWriter).findFirst();
        if (!(any instanceof FileStoreTable) || writer.isEmpty()) {
            return Claim.declined("the table is a format table");
        }
        FileStoreTable table = (FileStoreTable) any;
        if (table.bucketMode() == BucketMode.POSTPONE_MODE) {
            return Claim.declined("the table postpones its buckets");
        }
        WriterMembers.check();
        CoreOptions options = table.coreOptions();
        return FileSettings.of(
                        FileFormat.fileFormat(options), table.rowType(), options.fileCompression())
                .map(spec -> new SinkSwap(boundary, table, writer.get()));
    }

    @Override
    public Optional<String> rowEdge() {
        if (!table.primaryKeys().isEmpty()) {
            return Optional.of("the table has a primary key");
        }
        if (table.coreOptions().rowkindField().isPresent()) {
            return Optional.of("a column gives the kind of each row");
        }
        Transformation<?> input = writer.getInputs().get(0);
        if (input instanceof PartitionTransformation) {
            input = input.getInputs().get(0);
        }
        return input == boundary.transformation()
                ? Optional.empty()
                : Optional.of("the sink has an operator of its own before its writer");
    }

    @Override
    public void install() {
        RowType batches = rowEdge().isPresent() ? null : boundary.rowType();
        factory.set(writer, HookedFactory.of(factoryOf(writer), new WriterHook(batches)));
        if (batches == null) {
            return;
        }
        Transformation<?> map = boundary.transformation();
        TransformationFields.operatorSwap(map, new Packer(batches)).run();
        ParcelType parcels = new ParcelType(batches);
        outputType.set(map, parcels);
        outputType.set(writer.getInputs().get(0), parcels);
    }

    private static boolean isWriter(Transformation<?> part) {
        return part instanceof OneInputTransformation
                && TableWriteOperator.class.isAssignableFrom(
                        factoryOf(part).getStreamOperatorClass(SinkSwap.class.getClassLoader()));
    }

    private static StreamOperatorFactory<?> factoryOf(Transformation<?> operator) {
        return ((OneInputTransformation<?, ?>) operator).getOperatorFactory();
    }
}
