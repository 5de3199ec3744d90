package millrace.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.runtime.MillraceOptions;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformationWrapper;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecLegacySink;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecSink;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecTableSourceScan;
import org.apache.flink.table.planner.plan.nodes.exec.spec.DynamicTableSinkSpec;
import org.apache.flink.table.planner.plan.nodes.exec.spec.DynamicTableSourceSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecExchange;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLookupJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecUnion;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Sorts the transformations that Flink made for a query by their part in it: operators that we may
 * replace, edges that we may retype, and the tables at its ends. Whatever else sources and sinks
 * consist of is theirs.
 */
final class QueryGraph {
    /** Their work is foreign code or waiting, so they stay Flink's inside a native query. */
    private static final Set<String> FOREIGN =
            Set.of(
                    "AsyncCalc",
                    "AsyncCorrelate",
                    "DeltaJoin",
                    "MLPredictTableFunction",
                    "ProcessTableFunction",
                    "VectorSearchTableFunction");

    /** Each after its inputs. */
    final List<Stage> stages = new ArrayList<>();

    final List<String> foreignOperators = new ArrayList<>();

    /** The keys of each exchange; null for one that gathers all rows in one subtask. */
    final Map<Transformation<?>, int[]> exchanges = new IdentityHashMap<>();

    final Set<Transformation<?>> unions = Collections.newSetFromMap(new IdentityHashMap<>());
    final List<TableBoundary> sources = new ArrayList<>();
    final Map<Transformation<?>, PushedWatermark> watermarks = new IdentityHashMap<>();
    final List<TableBoundary> sinks = new ArrayList<>();

    /** For a sink's writer, the exchange that the sink itself has put before it. */
    final Map<Transformation<?>, Transformation<?>> sinkExchanges = new IdentityHashMap<>();

    final PlannerBase planner;

    private final Map<Transformation<?>, String> names = new IdentityHashMap<>();
    private final Set<ExecNode<?>> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private final NodeWriter writer;
    private final FilteredNodes filtered;

    QueryGraph(PlannerBase planner, ExecNodeGraph graph, MillraceOptions options) {
        this.planner = planner;
        writer = new NodeWriter(planner, options);
        filtered = new FilteredNodes(graph);
        graph.getRootNodes().forEach(this::visit);
    }

    /** What EXPLAIN calls the node that a transformation belongs to. */
    String nameOf(Transformation<?> transformation) {
        return names.getOrDefault(transformation, transformation.getName());
    }

    Set<String> calledFunctions() {
        return writer.calledFunctions();
    }

    private void visit(ExecNode<?> node) {
        if (!visited.add(node)) {
            return;
        }
        node.getInputEdges().forEach(edge -> visit(edge.getSource()));
        String name = node.getClass().getSimpleName().replace("StreamExec", "");
        Set<Transformation<?>> own = ownTransformations(node);
        if (node instanceof StreamExecExchange) {
            InputProperty.RequiredDistribution distribution =
                    node.getInputProperties().get(0).getRequiredDistribution();
            exchanges.put(
                    transformationOf(node),
                    distribution instanceof InputProperty.HashDistribution
                            ? ((InputProperty.HashDistribution) distribution).getKeys()
                            : null);
        } else if (node instanceof StreamExecUnion) {
            unions.add(transformationOf(node));
        } else if (TimedJoinNodes.hasEmptyInterval(node)) {
            unions.add(transformationOf(node));
            stages.addAll(TimedJoinNodes.unmatchedSides(name, node, writer));
        } else if (node instanceof CommonExecTableSourceScan) {
            name = addSource((CommonExecTableSourceScan) node);
        } else if (node instanceof CommonExecSink) {
            name = addSink((CommonExecSink) node, own);
        } else if (isForeign(node, name)) {
            foreignOperators.add(name);
        } else if (node instanceof StreamExecLookupJoin) {
            addLookup(name, (StreamExecLookupJoin) node);
        } else if (MatchNodes.hasRowtimeInserter(node)) {
            stages.add(MatchNodes.rowtimeInserter(node, writer));
            stages.add(new Stage(name, node, transformationOf(node), 1, writer.describe(node)));
        } else if (isOperator(node, own)) {
            stages.add(
                    new Stage(
                            name, node, transformationOf(node), own.size(), writer.describe(node)));
        }
        for (Transformation<?> transformation : own) {
            names.putIfAbsent(transformation, name);
        }
    }

    /** Flink builds nothing for some nodes, such as a sort by processing time alone. */
    private static boolean isOperator(ExecNode<?> node, Set<Transformation<?>> own) {
        return !own.isEmpty()
                && !node.getInputEdges().isEmpty()
                && !(node instanceof CommonExecLegacySink);
    }

    /** A connector's own partitioner before the join takes rows, as any code of Flink's does. */
    private void addLookup(String name, StreamExecLookupJoin node) {
        Transformation<?> join = transformationOf(node);
        Lookup lookup = new Lookup(node);
        if (lookup.isKeyed()) {
            exchanges.put(join.getInputs().get(0), lookup.keyFields());
        }
        stages.add(new Stage(name, node, join, 1, writer.describe(node)));
    }

    private String addSource(CommonExecTableSourceScan scan) {
        DynamicTableSourceSpec spec = scan.getTableSourceSpec();
        Transformation<?> source = withoutOwnParallelism(scan);
        PushedWatermark.of(scan, writer).ifPresent(watermark -> watermarks.put(source, watermark));
        TableBoundary table =
                new TableBoundary(
                        source,
                        (RowType) scan.getOutputType(),
                        spec.getScanTableSource(
                                planner.getFlinkContext(), planner.getTypeFactory()),
                        optionsOf(spec.getContextResolvedTable()));
        sources.add(table.filtered(filtered.contains(scan)));
        return "source " + tableName(spec.getContextResolvedTable());
    }

    /** Flink wraps a source with its own parallelism, and then spreads its changes by key. */
    private Transformation<?> withoutOwnParallelism(CommonExecTableSourceScan scan) {
        Transformation<?> last = transformationOf(scan);
        if (last instanceof PartitionTransformation
                && last.getInputs().get(0) instanceof SourceTransformationWrapper) {
            exchanges.put(last, primaryKeyOf(scan.getTableSourceSpec().getContextResolvedTable()));
            last = last.getInputs().get(0);
        }
        return last instanceof SourceTransformationWrapper ? last.getInputs().get(0) : last;
    }

    private String addSink(CommonExecSink sink, Set<Transformation<?>> own) {
        DynamicTableSinkSpec spec = sink.getTableSinkSpec();
        RowType rowType = (RowType) sink.getInputEdges().get(0).getOutputType();
        int[] primaryKey = primaryKeyOf(spec.getContextResolvedTable());
        Transformation<?> lastOfPlanner = transformationOf(sink.getInputEdges().get(0).getSource());
        for (Transformation<?> transformation : own) {
            Object operator = SinkOperators.addedByPlanner(transformation);
            if (operator != null) {
                String name = operator.getClass().getSimpleName();
                ObjectNode json =
                        SinkOperators.toJson(operator, sink, primaryKey, planner.getTableConfig());
                stages.add(
                        new Stage(
                                name,
                                sink,
                                transformation,
                                1,
                                writer.describe(sink, json, rowType)));
                names.put(transformation, name);
                lastOfPlanner = transformation;
            } else if (SinkOperators.isKeyedShuffle(transformation)) {
                exchanges.put(transformation, primaryKey);
                lastOfPlanner = transformation;
            } else if ((transformation instanceof OneInputTransformation
                            || transformation instanceof SinkTransformation)
                    && follows(transformation, lastOfPlanner)) {
                if (transformation.getInputs().get(0) != lastOfPlanner) {
                    sinkExchanges.put(transformation, transformation.getInputs().get(0));
                }
                TableBoundary table =
                        new TableBoundary(
                                transformation,
                                rowType,
                                spec.getTableSink(planner.getFlinkContext()),
                                optionsOf(spec.getContextResolvedTable()));
                sinks.add(table.withParts(List.copyOf(own)));
            }
        }
        return "sink " + tableName(spec.getContextResolvedTable());
    }

    /** Directly, or behind a partitioner. */
    private static boolean follows(Transformation<?> writer, Transformation<?> last) {
        Transformation<?> input = writer.getInputs().get(0);
        return input == last
                || (input instanceof PartitionTransformation && input.getInputs().get(0) == last);
    }

    private static int[] primaryKeyOf(ContextResolvedTable table) {
        ResolvedSchema schema = table.getResolvedSchema();
        List<String> fields = DataType.getFieldNames(schema.toPhysicalRowDataType());
        return schema.getPrimaryKey().stream()
                .flatMap(key -> key.getColumns().stream())
                .mapToInt(fields::indexOf)
                .toArray();
    }

    private static boolean isForeign(ExecNode<?> node, String name) {
        return FOREIGN.contains(name)
                || name.startsWith("Python")
                || (node instanceof StreamExecLookupJoin
                        && PrivateField.read(node, "asyncLookupOptions", Object.class) != null);
    }

    /** What the node added after its inputs' transformations, each after its own inputs. */
    private static Set<Transformation<?>> ownTransformations(ExecNode<?> node) {
        Set<Transformation<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        node.getInputEdges().forEach(edge -> seen.add(transformationOf(edge.getSource())));
        Set<Transformation<?>> own = new LinkedHashSet<>();
        collect(transformationOf(node), seen, own);
        return own;
    }

    private static void collect(
            Transformation<?> next, Set<Transformation<?>> seen, Set<Transformation<?>> into) {
        if (seen.add(next)) {
            next.getInputs().forEach(input -> collect(input, seen, into));
            into.add(next);
        }
    }

    static Transformation<?> transformationOf(ExecNode<?> node) {
        return ((ExecNodeBase<?>) node).getTransformation();
    }

    private static String tableName(ContextResolvedTable table) {
        return table.isAnonymous() ? "(unnamed)" : table.getIdentifier().getObjectName();
    }

    /** The tables behind DataStreams and collect() have no options, and throw when asked. */
    private static Map<String, String> optionsOf(ContextResolvedTable table) {
        try {
            return table.getResolvedTable().getOptions();
        } catch (TableException e) {
            return Map.of();
        }
    }
}
