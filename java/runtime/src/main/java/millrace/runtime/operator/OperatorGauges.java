package millrace.runtime.operator;

import java.io.IOException;
import java.util.Map;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.type.TypeReference;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectReader;

/** Copies of a native operator's gauges, since reporters read them on other threads. */
final class OperatorGauges {
    private static final ObjectReader READER =
            new ObjectMapper().readerFor(new TypeReference<Map<String, Number>>() {});

    private final NativeOperator operator;
    private volatile Map<String, Number> values;

    OperatorGauges(NativeOperator operator, MetricGroup metrics) throws IOException {
        this.operator = operator;
        values = READER.readValue(operator.readGauges());
        for (String name : values.keySet()) {
            metrics.gauge(name, () -> values.get(name));
        }
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    /** Requires: the operator is usable. */
    void update() throws IOException {
        if (!isEmpty()) {
            values = READER.readValue(operator.readGauges());
        }
    }
}
