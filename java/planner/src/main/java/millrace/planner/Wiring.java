package millrace.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.runtime.MillraceOptions;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.EdgeTypeInfo;
import millrace.runtime.edge.SinkExchange;
import millrace.runtime.lines.Checkpointing;
import millrace.runtime.operator.NativeOperatorFactory;
import millrace.runtime.operator.NativePlanner;
import millrace.runtime.operator.OperatorSpec;
import millrace.runtime.operator.OutputSpec;
import millrace.runtime.operator.SourceSpec;
import org.apache.calcite.rex.RexBuilder;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Connects a query's native operators, sources and sinks: which edges carry batches, and which
 * fields each carries. Only virtual nodes are added (unions, partitions, side outputs), so the
 * job's operators, edges and IDs stay as Flink made them.
 */
final class Wiring {
    /** A native operator or source. */
    private static final class Producer {
        final OutputSpec output;
        Stage stage;
        NativeSource source;
        String demand = BatchBuilder.NOTHING;
        boolean emitsRows;

        Producer(RowType type) {
            output = new OutputSpec(type);
        }
    }

    private final QueryGraph query;
    private final List<Stage> stages;
    private final int batchSize;
    private final boolean unaligned;
    private final TableClaims tables;
    private final Transformations transformations = new Transformations();

    private final Map<Transformation<?>, Producer> producers = new IdentityHashMap<>();
    private final Set<Transformation<?>> visited =
            Collections.newSetFromMap(new IdentityHashMap<>());

    private final List<Runnable> changes = new ArrayList<>();
    private final List<String> rowEdges = new ArrayList<>();
    private final List<String> jvmWatermarks = new ArrayList<>();

    Wiring(
            QueryGraph query,
            List<Stage> stages,
            List<Transformation<?>> roots,
            MillraceOptions options) {
        this.query = query;
        this.stages = stages;
        batchSize = options.batchSize();
        unaligned =
                Checkpointing.isUnaligned(
                        Configuration.fromMap(query.planner.getTableConfig().toMap()));
        for (Stage stage : stages) {
            Producer producer = new Producer(stage.node.output);
            producer.stage = stage;
            producers.put(stage.transformation, producer);
        }
        tables = new TableClaims(query, stages, options);
        query.sources.forEach(this::addIfClaimed);
        roots.forEach(root -> readAsRows(root, null));
        dropFailingRows(new LenientChains(query));
    }

    private void dropFailingRows(LenientChains chains) {
        producers.forEach(
                (transformation, producer) -> {
                    if (chains.contains(transformation)) {
                        producer.output.dropFailingRows();
                    }
                });
        stages.stream()
                .filter(stage -> chains.contains(stage.transformation))
                .forEach(stage -> stage.node.dropFailingRows());
        tables.sinks.keySet().stream()
                .filter(chains::contains)
                .forEach(writer -> tables.sinks.get(writer).dropFailingRows());
    }

    /**
     * Empty if native code has a source's or sink's work to save, or state to hold: that always
     * outweighs the row edges. Requires: it is prepared.
     */
    Optional<Balance> balance() {
        if (!tables.sinks.isEmpty()
                || !tables.sinksOfRows.isEmpty()
                || tables.sources.values().stream().anyMatch(NativeSource::savesWork)
                || stages.stream().anyMatch(Stage::isStateful)) {
            return Optional.empty();
        }
        Balance balance = new Balance();
        for (Stage stage : stages) {
            balance.add(stage, feeds(stage.transformation, 0));
            if (producers.get(stage.transformation).emitsRows) {
                balance.addRowsOf(stage);
            }
        }
        return Optional.of(balance);
    }

    /** Carries demands from the sinks to the sources, and readies every change. */
    void prepare() {
        for (TableBoundary sink : query.sinks) {
            if (tables.sinks.containsKey(sink.transformation())) {
                connect(sink.transformation(), 0, sink.rowType(), BatchBuilder.EVERYTHING);
                changes.add(tables.sinks.get(sink.transformation())::install);
            }
        }
        for (int i = stages.size() - 1; i >= 0; i--) {
            prepare(stages.get(i));
        }
        for (TableBoundary source : query.sources) {
            Producer producer = producers.get(source.transformation());
            if (producer != null) {
                prepare(source.transformation(), producer);
            }
        }
    }

    void describe(Verdict verdict) {
        rowEdges.stream().sorted().forEach(verdict::addRowEdge);
        jvmWatermarks.forEach(verdict::addJvmWork);
    }

    void install() {
        changes.forEach(Runnable::run);
        tables.sinksOfRows.forEach(NativeSink::install);
        producers.keySet().forEach(Transformations::markNative);
        tables.sinks.keySet().forEach(Transformations::markNative);
    }

    private void addIfClaimed(TableBoundary table) {
        NativeSource source = tables.sources.get(table.transformation());
        if (source != null) {
            Producer producer = new Producer(table.rowType());
            producer.source = source;
            producers.put(table.transformation(), producer);
        }
    }

    /** Notes that Flink's own code takes this stream, and looks upstream for more such places. */
    private void readAsRows(Transformation<?> stream, Transformation<?> consumer) {
        for (Feed feed : Feed.into(stream, query)) {
            Producer producer = producers.get(feed.producer);
            if (producer != null) {
                producer.emitsRows = true;
                producer.demand = BatchBuilder.EVERYTHING;
                addRowEdge(feed.producer, consumer, tables.whyRows(consumer));
            }
            visit(feed.producer);
        }
    }

    private void visit(Transformation<?> operator) {
        if (!visited.add(operator)) {
            return;
        }
        for (int i = 0; i < operator.getInputs().size(); i++) {
            if (!producers.containsKey(operator) && !tables.sinks.containsKey(operator)) {
                readAsRows(operator.getInputs().get(i), operator);
                continue;
            }
            feeds(operator, i).forEach(feed -> visit(feed.producer));
        }
    }

    /** Whether a checkpoint may hold the edge's records, which stock Flink may then restore. */
    private boolean isCheckpointed(Feed feed, Transformation<?> consumer) {
        return unaligned
                && (feed.exchange != null
                        || tables.exchangeOf(consumer) != null
                        || feed.producer.getParallelism() != consumer.getParallelism());
    }

    private void prepare(Stage stage) {
        Producer producer = producers.get(stage.transformation);
        RexBuilder rexBuilder = new RexBuilder(query.planner.getTypeFactory());
        OperatorSpec spec = stage.plan(producer.demand, batchSize, rexBuilder);
        if (producer.emitsRows) {
            producer.output.emitRows(
                    reusesRows(producer) ? OutputSpec.Rows.VIEWS : OutputSpec.Rows.OWN_OBJECTS);
        }
        for (int i = 0; i < stage.node.inputs.size(); i++) {
            connect(stage.transformation, i, stage.node.inputs.get(i), stage.inputDemand(i));
        }
        NativeOperatorFactory factory =
                new NativeOperatorFactory(
                        spec,
                        producer.output,
                        Transformations.hasMultipleInputs(stage.transformation),
                        transformations.factoryOf(stage.transformation));
        changes.add(() -> transformations.replaceOperator(stage.transformation, factory));
    }

    private void prepare(Transformation<?> source, Producer producer) {
        if (producer.emitsRows) {
            producer.output.emitRows(
                    reusesRows(producer) ? OutputSpec.Rows.VIEWS : OutputSpec.Rows.DECODED);
        }
        PushedWatermark pushed = query.watermarks.get(source);
        SourceSpec.Watermarks watermarks = null;
        if (pushed != null) {
            RexBuilder rexBuilder = new RexBuilder(query.planner.getTypeFactory());
            watermarks = pushed.plan(producer.source, batchSize, rexBuilder);
            producer.demand = NativePlanner.joinDemands(producer.demand, pushed.demand());
            pushed.jvmExpressions()
                    .forEach(text -> jvmWatermarks.add(query.nameOf(source) + ": " + text));
        }
        SourceSpec spec = new SourceSpec(producer.output, watermarks, producer.demand, batchSize);
        changes.add(() -> producer.source.install(spec));
    }

    /** Whether on stock Flink this producer's consumers would get one row object over and over. */
    private boolean reusesRows(Producer producer) {
        if (producer == null) {
            return false;
        }
        if (producer.stage == null) {
            return producer.source.reusesRows();
        }
        if (!producer.stage.forwardsRows()) {
            return true;
        }
        List<Feed> feeds = feeds(producer.stage.transformation, 0);
        return feeds.size() == 1
                && feeds.get(0).exchange == null
                && reusesRows(producers.get(feeds.get(0).producer));
    }

    /** Gives one input of a native operator or sink its streams, as batches where it can. */
    private void connect(Transformation<?> consumer, int input, RowType type, String demand) {
        List<Feed> feeds = feeds(consumer, input);
        feeds.forEach(feed -> addDemand(feed, consumer, demand));
        // A source may bring a serializer of its own, which the receiver must then use too.
        if (feeds.stream().allMatch(f -> f.producer.getOutputType() instanceof InternalTypeInfo)) {
            changes.add(
                    () -> transformations.setInput(consumer, input, merge(feeds, type, consumer)));
        }
    }

    private void addDemand(Feed feed, Transformation<?> consumer, String demand) {
        Producer producer = producers.get(feed.producer);
        if (producer == null) {
            addRowEdge(feed.producer, consumer, tables.whyRows(feed.producer));
            return;
        }
        producer.demand =
                isCheckpointed(feed, consumer)
                        ? BatchBuilder.EVERYTHING
                        : NativePlanner.joinDemands(producer.demand, demand);
        if (isCheckpointed(feed, consumer)) {
            addRowEdge(feed.producer, consumer, "checkpoints are unaligned");
        }
    }

    private Transformation<?> merge(List<Feed> feeds, RowType type, Transformation<?> consumer) {
        boolean races = consumer.getInputs().size() > 1;
        SinkExchange own = tables.exchangeOf(consumer);
        List<Transformation<?>> streams = new ArrayList<>();
        for (Feed feed : feeds) {
            Producer producer = producers.get(feed.producer);
            Transformation<?> stream = feed.producer;
            if (producer != null) {
                int[] hashKeys = own == null ? feed.hashKeys : null;
                stream =
                        Transformations.sideOutput(
                                stream, producer.output.addRoute(hashKeys, own, races));
            }
            if (feed.exchange != null) {
                boolean routed = query.sinkExchanges.containsValue(feed.exchange);
                stream = transformations.exchange(feed, stream, type, routed);
            }
            streams.add(stream);
        }
        return transformations.union(streams, new EdgeTypeInfo(type));
    }

    private List<Feed> feeds(Transformation<?> consumer, int input) {
        return Feed.into(consumer.getInputs().get(input), query);
    }

    private void addRowEdge(Transformation<?> from, Transformation<?> to, String why) {
        rowEdges.add(
                query.nameOf(from)
                        + " -> "
                        + (to == null ? "DataStream" : query.nameOf(to))
                        + (why == null ? "" : " (" + why + ")"));
    }
}
