package millrace.fluss;

import java.util.Locale;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;

/** Claims the tables of Fluss's Flink connector, whose classes only the adapters name. */
public final class FlussConnector implements NativeConnector {
    static final String PACKAGE = "org.apache.fluss.";

    @Override
    public Claim<NativeSource> claimSource(TableBoundary table) {
        if (is(table.table(), "flink.source.ChangelogFlinkTableSource")
                || is(table.table(), "flink.source.BinlogFlinkTableSource")) {
            return Claim.declined("Fluss makes the rows of $changelog and $binlog");
        }
        if (!is(table.table(), "flink.source.FlinkTableSource")) {
            return Claim.notMine();
        }
        if (!(table.transformation() instanceof SourceTransformation)) {
            return Claim.declined("Fluss has answered the query while it was planned");
        }
        String format = table.options().getOrDefault("table.log.format", "arrow");
        if (!format.equalsIgnoreCase("arrow")) {
            return Claim.declined("the log's format is " + format.toLowerCase(Locale.ROOT));
        }
        SourceTransformation<?, ?, ?> scan = (SourceTransformation<?, ?, ?>) table.transformation();
        Source<?, ?, ?> stock = scan.getSource();
        Optional<String> refusal = ReaderSeam.of(stock).reason();
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        PrivateField source = TransformationFields.source();
        return Claim.of(spec -> source.set(scan, new NativeFlussSource<>(stock, spec)));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary table) {
        if (!is(table.table(), "flink.sink.FlinkTableSink")) {
            return Claim.notMine();
        }
        Optional<String> refusal = FlussVersion.refusal(table.table().getClass());
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        if (!(table.transformation() instanceof SinkTransformation)) {
            return Claim.declined(
                    "Fluss's operator '" + table.transformation().getName() + "' takes rows");
        }
        SinkTransformation<?, ?> write = (SinkTransformation<?, ?>) table.transformation();
        PrivateField sink = TransformationFields.sink();
        SinkExchange exchange = bucketExchange(write.getInputs().get(0), table);
        return Claim.of(
                new NativeSink() {
                    @Override
                    public void install() {
                        sink.set(write, new RowViewSink(write.getSink(), table.rowType()));
                    }

                    @Override
                    public SinkExchange exchange() {
                        return exchange;
                    }
                });
    }

    /** Null unless the input is Fluss's shuffle. */
    private static SinkExchange bucketExchange(Transformation<?> input, TableBoundary table) {
        if (!(input instanceof PartitionTransformation)) {
            return null;
        }
        StreamPartitioner<?> partitioner = ((PartitionTransformation<?>) input).getPartitioner();
        return is(partitioner, "flink.sink.FlinkStreamPartitioner")
                ? new BucketExchange(partitioner, table.rowType())
                : null;
    }

    private static boolean is(Object object, String className) {
        return object != null && object.getClass().getName().equals(PACKAGE + className);
    }
}
