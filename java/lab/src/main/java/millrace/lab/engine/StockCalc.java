package millrace.lab.engine;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import millrace.runtime.PrivateField;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.operators.TableStreamOperator;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.OutputTag;
import scala.Option;

/** The operator that Flink generates for a Calc. It needs no task. */
public final class StockCalc {
    /** Equal code would share a class, and so what the JIT has learned. */
    private static final AtomicLong SERIAL = new AtomicLong();

    private final OneInputStreamOperator<RowData, RowData> operator;
    private final StreamRecord<RowData> record = new StreamRecord<>(null);

    @SuppressWarnings("unchecked")
    StockCalc(Calc calc, ReadableConfig config, Consumer<RowData> sink) throws Exception {
        GeneratedClass<?> generated =
                CalcCodeGenerator.generateCalcOperator(
                                new CodeGeneratorContext(config, NoTask.LOADER)
                                        .setOperatorBaseClass(Base.class),
                                new Input(calc),
                                calc.output(),
                                JavaScalaConversionUtil.toScala(calc.projection()),
                                Option.apply(calc.condition()),
                                true,
                                "StreamExecCalc" + SERIAL.incrementAndGet() + "_")
                        .getGeneratedClass();
        operator =
                (OneInputStreamOperator<RowData, RowData>)
                        generated.newInstance(
                                NoTask.LOADER,
                                generated.getReferences(),
                                null,
                                null,
                                new Sink(sink),
                                new TimerlessClock());
        operator.open();
    }

    public OneInputStreamOperator<RowData, RowData> operator() {
        return operator;
    }

    public void process(RowData row) throws Exception {
        operator.processElement(record.replace(row));
    }

    /** Flink's base class, cut off from the task. */
    public abstract static class Base extends TableStreamOperator<RowData> {
        @Override
        protected void setup(
                StreamTask<?, ?> task, StreamConfig config, Output<StreamRecord<RowData>> output) {
            this.output = output;
        }

        @Override
        public void open() throws Exception {
            // Flink's own asks the task for its options first.
            PrivateField context = new PrivateField(TableStreamOperator.class, "ctx");
            Constructor<?> constructor = context.type().getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            context.set(this, constructor.newInstance(this, getProcessingTimeService()));
        }

        @Override
        public StreamingRuntimeContext getRuntimeContext() {
            return NoTask.CONTEXT;
        }
    }

    private static final class Input extends Transformation<RowData> {
        Input(Calc calc) {
            super("input", InternalTypeInfo.of(calc.input()), 1);
        }

        @Override
        protected List<Transformation<?>> getTransitivePredecessorsInternal() {
            return List.of(this);
        }

        @Override
        public List<Transformation<?>> getInputs() {
            return List.of();
        }
    }

    private record Sink(Consumer<RowData> rows) implements Output<StreamRecord<RowData>> {
        @Override
        public void collect(StreamRecord<RowData> record) {
            rows.accept(record.getValue());
        }

        @Override
        public <X> void collect(OutputTag<X> tag, StreamRecord<X> record) {}

        @Override
        public void emitWatermark(Watermark mark) {}

        @Override
        public void emitWatermark(WatermarkEvent mark) {}

        @Override
        public void emitWatermarkStatus(WatermarkStatus status) {}

        @Override
        public void emitLatencyMarker(LatencyMarker marker) {}

        @Override
        public void emitRecordAttributes(RecordAttributes attributes) {}

        @Override
        public void close() {}
    }
}
