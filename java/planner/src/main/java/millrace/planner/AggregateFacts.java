package millrace.planner;

import millrace.runtime.TypeJson;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;

/** What plan/aggregate_calls.cc needs to leave any node's aggregates to the JVM. */
final class AggregateFacts implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        NodeAggregates.of(node, types)
                .ifPresent(aggregates -> add(aggregates, json.putObject("aggregates")));
    }

    private static void add(NodeAggregates aggregates, ObjectNode json) {
        json.set("states", AggregateStates.toJson(aggregates));
        json.set("partial", TypeJson.of(aggregates.partialType()));
        json.set("results", TypeJson.of(aggregates.resultType()));
        json.put("rowCountField", aggregates.infos.getIndexOfCountStar());
    }
}
