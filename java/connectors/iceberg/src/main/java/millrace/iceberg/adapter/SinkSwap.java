package millrace.iceberg.adapter;

import java.util.Map;
import java.util.Set;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.FlinkWriteConf;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.flink.sink.PartitionKeySelector;
import org.apache.iceberg.flink.sink.RowDataTaskWriterFactory;
import org.apache.iceberg.util.SerializableSupplier;

/** Decides whether either of Iceberg's sinks writes natively, and replaces its writer if so. */
final class SinkSwap implements NativeSink {
    private static final String RANGE = "its distribution mode is range";

    private final Runnable change;
    private final SinkExchange exchange;

    /**
     * @param hashed whether the distribution mode is hash
     */
    private SinkSwap(Runnable change, SinkPlan plan, boolean hashed) {
        this.change = change;
        boolean byPartition = hashed && !plan.spec.isUnpartitioned();
        exchange = byPartition || plan.keys != null ? new KeyExchange(plan, byPartition) : null;
    }

    static NativeSink claim(TableBoundary table) {
        if (Members.<Boolean>read(table.table(), "useDynamicSink")) {
            throw new Declined("it is a dynamic sink");
        }
        return table.transformation() instanceof SinkTransformation
                ? ofSinkV2((SinkTransformation<?, ?>) table.transformation(), table.rowType())
                : ofOperator(
                        (OneInputTransformation<?, ?>) table.transformation(), table.rowType());
    }

    private static NativeSink ofOperator(OneInputTransformation<?, ?> write, RowType type) {
        if (!(write.getOperatorFactory() instanceof SimpleOperatorFactory)) {
            throw new Declined(RANGE);
        }
        Object stock = ((SimpleOperatorFactory<?>) write.getOperatorFactory()).getOperator();
        SinkPlan plan =
                new SinkPlan(
                        Members.read(stock, "fullTableName"),
                        Members.read(stock, "taskWriterFactory"),
                        type);
        Runnable swap = TransformationFields.operatorSwap(write, new WriterOperator(plan));
        return new SinkSwap(
                () -> {
                    swap.run();
                    write.setStateKeySelector(null); // The writer has no state.
                },
                plan,
                write.getStateKeySelector() instanceof PartitionKeySelector);
    }

    private static NativeSink ofSinkV2(SinkTransformation<?, ?> write, RowType type) {
        IcebergSink stock = (IcebergSink) (Sink<?>) write.getSink();
        DistributionMode mode =
                Members.<FlinkWriteConf>read(stock, "flinkWriteConf").distributionMode();
        RowDataTaskWriterFactory writers =
                new RowDataTaskWriterFactory(
                        Members.<SerializableSupplier<Table>>read(stock, "tableSupplier"),
                        Members.<RowType>read(stock, "flinkRowType"),
                        Members.<Long>read(stock, "targetDataFileSize"),
                        Members.read(stock, "dataFileFormat"),
                        Members.<Map<String, String>>read(stock, "writeProperties"),
                        Members.<Set<Integer>>read(stock, "equalityFieldIds"),
                        Members.<Boolean>read(stock, "upsertMode"));
        SinkPlan plan = new SinkPlan(Members.<Table>read(stock, "table").name(), writers, type);
        if (mode == DistributionMode.RANGE && plan.keys == null) {
            throw new Declined(RANGE);
        }
        PrivateField slot = TransformationFields.sink();
        return new SinkSwap(
                () -> slot.set(write, new NativeIcebergSink(stock, plan)),
                plan,
                mode == DistributionMode.HASH);
    }

    @Override
    public void install() {
        change.run();
    }

    @Override
    public SinkExchange exchange() {
        return exchange;
    }
}
