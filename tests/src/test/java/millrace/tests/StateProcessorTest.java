package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flink's State Processor API finds in Millrace's savepoint what it finds in stock's. */
class StateProcessorTest {
    @TempDir Path directory;

    private static final class Totals extends KeyedStateReaderFunction<RowData, String> {
        private transient ValueState<RowData> accumulators;

        @Override
        public void open(OpenContext context) {
            accumulators =
                    getRuntimeContext()
                            .getState(
                                    new ValueStateDescriptor<>(
                                            "accState",
                                            InternalTypeInfo.ofFields(
                                                    new BigIntType(), new BigIntType())));
        }

        @Override
        public void readKey(RowData key, Context context, Collector<String> out) throws Exception {
            RowData row = accumulators.value();
            out.collect(
                    "%s: %d rows, total %d"
                            .formatted(
                                    key.isNullAt(0) ? null : key.getInt(0),
                                    row.getLong(0),
                                    row.getLong(1)));
        }
    }

    @Test
    void theAccumulatorsAreStocks() throws Exception {
        assertThat(accumulatorsOf(MILLRACE))
                .hasSize(40)
                .containsExactlyInAnyOrderElementsOf(accumulatorsOf(STOCK));
    }

    private List<String> accumulatorsOf(Engine engine) throws Exception {
        Session session =
                Sales.session(engine)
                        .set("table.exec.uid.generation", "ALWAYS")
                        .set("table.exec.uid.format", "<transformation>");
        String savepoint =
                Snapshot.CANONICAL_SAVEPOINT.takeAt(
                        0.5, session, Sales.TOTALS, new Recording(), directory);
        List<String> rows =
                SavepointReader.read(
                                Session.streams(STOCK, Map.of()),
                                savepoint,
                                new HashMapStateBackend())
                        .readKeyedState(
                                OperatorIdentifier.forUid("group-aggregate"),
                                new Totals(),
                                InternalTypeInfo.ofFields(new IntType()),
                                Types.STRING)
                        .executeAndCollect(1000);
        Job.justSubmitted().close();
        return rows;
    }
}
