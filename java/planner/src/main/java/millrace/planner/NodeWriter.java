package millrace.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.runtime.MillraceOptions;
import millrace.runtime.PrivateField;
import millrace.runtime.TypeJson;
import millrace.runtime.lines.ByName;
import millrace.runtime.lines.FlinkLine;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonSerializer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializerProvider;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.module.SimpleModule;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.serde.CompiledPlanSerdeUtil;
import org.apache.flink.table.planner.plan.nodes.exec.serde.SerdeContext;
import org.apache.flink.table.planner.utils.TableConfigUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Writes what C++ plans from (plan/plan_node.h): a node's CompiledPlan JSON, by Flink's own
 * serializers except for types and user functions, and the facts that this JSON lacks.
 */
final class NodeWriter {
    private static final ObjectMapper PLAIN = new ObjectMapper();
    private static final ObjectMapper PLAN = createPlanMapper();

    private final PlannerBase planner;
    private final SerdeContext serdeContext;
    private final int batchSize;
    private final JvmOnlyCalls jvmOnlyCalls;

    NodeWriter(PlannerBase planner, MillraceOptions options) {
        this.planner = planner;
        serdeContext = planner.createSerdeContext();
        batchSize = options.batchSize();
        jvmOnlyCalls = new JvmOnlyCalls(options.disabledFunctions());
    }

    /** Of the nodes described so far. */
    Set<String> calledFunctions() {
        return jvmOnlyCalls.seen();
    }

    static JsonNode toTree(Object value) {
        return PLAIN.valueToTree(value);
    }

    static JsonNode parse(String json) {
        try {
            return PLAIN.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    NodeDescription describe(ExecNode<?> node) {
        List<RexNode> expressions = new ArrayList<>();
        Object written =
                NodeFamily.ALL.stream()
                        .flatMap(family -> family.rewrite(node, planner.getTypeFactory()).stream())
                        .findFirst()
                        .orElse(node);
        Configuration config = configOf(node);
        ObjectNode json;
        try {
            String text =
                    PLAN.writer()
                            .withAttribute(serdeContextKey(), serdeContext)
                            .withAttribute(ExpressionSerializer.class, expressions)
                            .withAttribute(KnownResults.class, new KnownResults(config))
                            .writeValueAsString(written);
            json = (ObjectNode) parse(text);
        } catch (IOException | UncheckedIOException e) {
            json = PLAIN.createObjectNode().put("unwritable", rootMessage(e));
        }
        for (NodeFamily family : NodeFamily.ALL) {
            family.addFacts(node, config, planner.getTypeFactory(), json);
        }
        List<RowType> inputs =
                node.getInputEdges().stream()
                        .map(edge -> (RowType) edge.getOutputType())
                        .collect(Collectors.toList());
        return complete(json, inputs, (RowType) node.getOutputType(), expressions, config);
    }

    /**
     * An operator that has no node of its own, such as a sink's, and keeps the type of its rows.
     */
    NodeDescription describe(ExecNode<?> sink, ObjectNode json, RowType rowType) {
        json.set("outputType", TypeJson.of(rowType));
        return complete(json, List.of(rowType), rowType, List.of(), configOf(sink));
    }

    /** An operator that Flink makes for only one of a node's inputs. */
    NodeDescription describe(ExecNode<?> node, ObjectNode json, int input) {
        RowType output = (RowType) node.getOutputType();
        json.set("outputType", TypeJson.of(output));
        RowType inputType = (RowType) node.getInputEdges().get(input).getOutputType();
        return complete(json, List.of(inputType), output, List.of(), configOf(node));
    }

    private NodeDescription complete(
            ObjectNode node,
            List<RowType> inputs,
            RowType output,
            List<RexNode> expressions,
            Configuration config) {
        jvmOnlyCalls.markIn(node);
        ObjectNode execOptions = node.putObject("configuration");
        config.toMap()
                .forEach(
                        (key, value) -> {
                            if (key.startsWith("table.exec.")) {
                                execOptions.put(key, normalize(value));
                            }
                        });
        ObjectNode envelope = PLAIN.createObjectNode().set("node", node);
        ArrayNode inputTypes = envelope.putArray("inputTypes");
        inputs.forEach(type -> inputTypes.add(TypeJson.of(type)));
        ObjectNode settings = envelope.putObject("settings").put("batchSize", batchSize);
        settings.put(
                "legacyCast",
                config.get(ExecutionConfigOptions.TABLE_EXEC_LEGACY_CAST_BEHAVIOUR).isEnabled());
        settings.put("zone", TableConfigUtils.getLocalTimeZone(config).getId());
        ZoneRules zone = TableConfigUtils.getLocalTimeZone(config).getRules();
        if (zone.isFixedOffset()) {
            settings.put(
                    "fixedZoneOffsetMillis",
                    zone.getOffset(Instant.EPOCH).getTotalSeconds() * 1000);
        }
        return new NodeDescription(envelope, inputs, output, expressions, config, planner);
    }

    /** A node of a compiled plan brings some options of its own. */
    private Configuration configOf(ExecNode<?> node) {
        Map<String, String> options = new HashMap<>(planner.getTableConfig().toMap());
        options.putAll(((ExecNodeBase<?>) node).getPersistedConfig().toMap());
        return Configuration.fromMap(options);
    }

    private static String normalize(String value) {
        return value.matches("(?i)true|false") ? value.toLowerCase(Locale.ROOT) : value;
    }

    private static String rootMessage(Throwable error) {
        return error.getCause() == null ? error.getMessage() : rootMessage(error.getCause());
    }

    private static Object serdeContextKey() {
        return new PrivateField(SerdeContext.class, "SERDE_CONTEXT_KEY").get(null);
    }

    private static ObjectMapper stockMapper() {
        if (!FlinkLine.V1_20.isRunning()) {
            return (ObjectMapper)
                    new PrivateField(CompiledPlanSerdeUtil.class, "JSON_OBJECT_MAPPER_INSTANCE")
                            .get(null);
        }
        String name = SerdeContext.class.getPackageName() + ".JsonSerdeUtil";
        Class<?> owner = ByName.type(name, NodeWriter.class);
        return (ObjectMapper) new PrivateField(owner, "OBJECT_MAPPER_INSTANCE").get(null);
    }

    private static ObjectMapper createPlanMapper() {
        ObjectMapper stock = stockMapper();
        SimpleModule overrides = new SimpleModule("Millrace");
        overrides.addSerializer(RexNode.class, new ExpressionSerializer(stock));
        overrides.addSerializer(AggregateCall.class, new AggregateCallSerializer(stock));
        overrides.addSerializer(LogicalType.class, new TypeSerializer<>());
        overrides.addSerializer(RelDataType.class, new TypeSerializer<>());
        return stock.copy().registerModule(overrides);
    }

    /** Calcite's types are read as Flink's code generator reads them. */
    private static final class TypeSerializer<T> extends JsonSerializer<T> {
        @Override
        public void serialize(T type, JsonGenerator out, SerializerProvider provider)
                throws IOException {
            LogicalType logical =
                    type instanceof RelDataType
                            ? FlinkTypeFactory.toLogicalType((RelDataType) type)
                            : (LogicalType) type;
            provider.defaultSerializeValue(TypeJson.of(logical), out);
        }
    }
}
