package millrace.runtime.operator;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** The host of an operator that Flink runs in a task for any number of inputs. */
final class MultipleInputHost extends OperatorHost implements MultipleInputStreamOperator<Object> {
    private static final long serialVersionUID = 1L;

    private final transient List<Input<?>> inputs = new ArrayList<>();

    private final transient IndexedCombinedWatermarkStatus combined;

    MultipleInputHost(
            StreamOperatorParameters<Object> parameters, OperatorSpec spec, OutputSpec out) {
        super(parameters, spec, out);
        combined = IndexedCombinedWatermarkStatus.forInputsCount(spec.inputs.size());
        while (inputs.size() < spec.inputs.size()) {
            inputs.add(new NumberedInput(inputs.size()));
        }
    }

    @Override
    @SuppressWarnings("rawtypes")
    public List<Input> getInputs() {
        return List.copyOf(inputs);
    }

    private void advance() throws Exception {
        processWatermark(new Watermark(combined.getCombinedWatermark()));
    }

    private final class NumberedInput implements Input<Object> {
        private final int number;

        NumberedInput(int number) {
            this.number = number;
        }

        @Override
        public void processElement(StreamRecord<Object> record) throws Exception {
            receive(number, record);
        }

        @Override
        public void processWatermark(Watermark mark) throws Exception {
            if (combined.updateWatermark(number, mark.getTimestamp())) {
                advance();
            }
        }

        @Override
        public void processWatermarkStatus(WatermarkStatus status) throws Exception {
            boolean wasIdle = combined.isIdle();
            if (combined.updateStatus(number, status.isIdle())) {
                advance();
            }
            if (combined.isIdle() != wasIdle) {
                MultipleInputHost.this.processWatermarkStatus(status);
            }
        }

        @Override
        public void processLatencyMarker(LatencyMarker marker) throws Exception {
            MultipleInputHost.this.processLatencyMarker(marker);
        }

        @Override
        public void setKeyContextElement(StreamRecord<Object> record) {}
    }
}
