package millrace.paimon.adapter;

import millrace.columnar.WriteSpec;
import millrace.paimon.HookedFactory;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.paimon.flink.sink.RowDataStoreWriteOperator;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;

/**
 * Decides whether a Paimon sink is written natively, and swaps it if so. Paimon maps Flink's rows
 * to its own, may partition them, and writes them. Only the map is replaced: the partitioner and
 * the writer's operator stay Paimon's, and take each batch for one row, a {@link Parcel}.
 */
final class SinkSwap {
    private SinkSwap() {}

    static Claim<NativeSink> claim(TableBoundary boundary) {
        Table table = PrivateField.read(boundary.table(), "table", Table.class);
        if (!(table instanceof FileStoreTable)) {
            return Claim.declined("the table is a format table");
        }
        if (!table.primaryKeys().isEmpty()) {
            return Claim.declined("the table has a primary key");
        }
        Claim<WriteSpec> files = FileSettings.of((FileStoreTable) table);
        if (files.value().isEmpty()) {
            return Claim.declined(files.reason().get());
        }
        Transformation<?> map = boundary.transformation();
        Transformation<?> behind = consumerOf(map, boundary);
        Transformation<?> writer =
                behind instanceof PartitionTransformation ? consumerOf(behind, boundary) : behind;
        if (!isWriter(writer)) {
            return Claim.declined("the sink has an operator of its own before its writer");
        }
        WriterMembers.check();

        StreamOperatorFactory<?> packer = SimpleOperatorFactory.of(new Packer(boundary.rowType()));
        packer.setChainingStrategy(factoryOf(map).getChainingStrategy());
        StreamOperatorFactory<?> hooked =
                HookedFactory.of(
                        factoryOf(writer), new WriterHook(boundary.rowType(), files.value().get()));
        ParcelType parcels = new ParcelType(boundary.rowType());
        PrivateField factory = new PrivateField(OneInputTransformation.class, "operatorFactory");
        PrivateField outputType = new PrivateField(Transformation.class, "outputType");
        return Claim.of(
                () -> {
                    factory.set(map, packer);
                    factory.set(writer, hooked);
                    outputType.set(map, parcels);
                    outputType.set(writer.getInputs().get(0), parcels);
                });
    }

    private static Transformation<?> consumerOf(Transformation<?> input, TableBoundary sink) {
        return sink.parts().stream()
                .filter(part -> part.getInputs().get(0) == input)
                .findFirst()
                .orElse(null);
    }

    private static boolean isWriter(Transformation<?> part) {
        return part instanceof OneInputTransformation
                && RowDataStoreWriteOperator.class.isAssignableFrom(
                        factoryOf(part).getStreamOperatorClass(SinkSwap.class.getClassLoader()));
    }

    private static StreamOperatorFactory<?> factoryOf(Transformation<?> operator) {
        return ((OneInputTransformation<?, ?>) operator).getOperatorFactory();
    }
}
