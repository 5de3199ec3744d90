package millrace.planner;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import millrace.planner.Costs.Step;
import millrace.runtime.edge.BatchBuilder;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.types.logical.RowType;

/** Weighs what native code saves a stateless query against what its row edges cost. */
final class Balance {
    /** The share of its rows that a filter is taken to pass. */
    private static final double PASSED = 0.5;

    private static final Costs COSTS = Costs.measured();

    /** The rows that each native operator emits, for one row of each source. */
    private final Map<Transformation<?>, Double> emitted = new IdentityHashMap<>();

    private double saved;
    private double paid;

    /** Requires: the stage is planned, and the native ones among its feeds were added before. */
    void add(Stage stage, List<Feed> feeds) {
        RowType input = stage.node.inputs.get(0);
        double taken = 0;
        for (Feed feed : feeds) {
            taken += emitted.getOrDefault(feed.producer, 1.0);
            if (!emitted.containsKey(feed.producer)) {
                paid += COSTS.of(Step.IN, input, stage.inputDemand(0));
            }
        }
        JsonNode condition = stage.node.member("condition");
        double passed = condition.isObject() ? taken * PASSED : taken;
        emitted.put(stage.transformation, passed);

        String read = stage.isCalc() ? stage.inputDemand(0) : BatchBuilder.NOTHING;
        saved += passed * COSTS.of(Step.READ, input, read);
        List<JsonNode> inCondition = condition.findValues("id");
        for (JsonNode id : stage.kernelCalls()) {
            saved += (inCondition.contains(id) ? taken : passed) * COSTS.ofCall(stage.costName(id));
        }
        paid += taken * stage.costOfJvmCalls(COSTS);
    }

    /** Flink's code takes the rows of this stage, which was added. */
    void addRowsOf(Stage stage) {
        paid +=
                emitted.get(stage.transformation)
                        * COSTS.of(Step.OUT, stage.node.output, BatchBuilder.EVERYTHING);
    }

    boolean isLoss() {
        return paid >= saved;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "about %.0f ns a row against %.0f", paid, saved);
    }
}
