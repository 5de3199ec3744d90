package millrace.runtime.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.BooleanSerializer;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializer;
import org.apache.flink.runtime.state.RegisteredKeyValueStateBackendMetaInfo;
import org.apache.flink.runtime.state.RegisteredPriorityQueueStateBackendMetaInfo;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.runtime.state.ttl.TtlStateFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.operators.TimerSerializer;
import org.apache.flink.table.runtime.operators.window.CountWindow;
import org.apache.flink.table.runtime.operators.window.TimeWindow;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** One state of the stock operator, with the serializers that it would register. */
final class FlinkState {
    private static final ObjectMapper JSON = new ObjectMapper();

    final String name;
    final boolean hasTtl;

    private final String kind;
    private final TypeSerializer<?> namespace;
    private final TypeSerializer<?> mapKey;
    private final TypeSerializer<?> value;

    private FlinkState(JsonNode table, JsonNode state, StateTypes types) {
        name = state.get("name").textValue();
        kind = state.get("kind").textValue();
        hasTtl = table.get("ttl").booleanValue();
        namespace = namespaceOf(table);
        if (kind.equals("timers")) {
            mapKey = null;
            value = new TimerSerializer<>(types.key, namespace);
        } else {
            mapKey =
                    Objects.requireNonNullElseGet(
                            types.mapKeys.get(name), () -> build(state.get("mapKey"), types));
            value =
                    Objects.requireNonNullElseGet(
                            types.values.get(name), () -> build(state.get("value"), types));
        }
    }

    /** In the order of their numbers. The manifest is that of native/mirror/manifest.h. */
    static List<FlinkState> listedIn(byte[] manifest, StateTypes types) throws IOException {
        List<FlinkState> states = new ArrayList<>();
        for (JsonNode table : JSON.readTree(manifest)) {
            table.get("states").forEach(state -> states.add(new FlinkState(table, state, types)));
        }
        return states;
    }

    private static TypeSerializer<?> namespaceOf(JsonNode table) {
        if (!table.get("namespace").booleanValue()) {
            return VoidNamespaceSerializer.INSTANCE;
        }
        if (!table.has("window")) {
            return LongSerializer.INSTANCE;
        }
        return table.get("window").textValue().equals("count")
                ? new CountWindow.Serializer()
                : new TimeWindow.Serializer();
    }

    boolean isList() {
        return kind.equals("list");
    }

    /** Of the value, the map's value or the list's element. */
    TypeSerializer<?> value(boolean withTtl) {
        return withTtl
                ? new TtlStateFactory.TtlSerializer<>(LongSerializer.INSTANCE, value)
                : value;
    }

    StateMetaInfoSnapshot metaInfo(boolean withTtl) {
        if (kind.equals("timers")) {
            return new RegisteredPriorityQueueStateBackendMetaInfo<>(name, value).snapshot();
        }
        TypeSerializer<?> whole = value(withTtl);
        if (isList()) {
            whole = new ListSerializer<>(whole);
        } else if (kind.equals("map")) {
            whole = new MapSerializer<>(mapKey, whole);
        }
        StateDescriptor.Type type = StateDescriptor.Type.valueOf(kind.toUpperCase(Locale.ROOT));
        return new RegisteredKeyValueStateBackendMetaInfo<>(type, name, namespace, whole)
                .snapshot();
    }

    /** Whether Flink would take the bytes of the restored state for this one's, as they are. */
    boolean reads(StateMetaInfoSnapshot restored, boolean withTtl) {
        StateMetaInfoSnapshot own = metaInfo(withTtl);
        return own.getBackendStateType() == restored.getBackendStateType()
                && own.getOptionsImmutable().equals(restored.getOptionsImmutable())
                && own.getSerializerSnapshotsImmutable().keySet().stream()
                        .allMatch(role -> reads(own.getTypeSerializer(role), restored, role));
    }

    @SuppressWarnings("unchecked")
    private static <T> boolean reads(
            TypeSerializer<T> serializer, StateMetaInfoSnapshot restored, String role) {
        return StateSerializerProvider.fromNewRegisteredSerializer(serializer)
                .setPreviousSerializerSnapshotForRestoredState(
                        (TypeSerializerSnapshot<T>) restored.getTypeSerializerSnapshot(role))
                .isCompatibleAsIs();
    }

    /** From a Serializer of native/state/mirror.h. */
    private TypeSerializer<?> build(JsonNode serializer, StateTypes types) {
        JsonNode type = serializer.get("of");
        switch (serializer.get("kind").textValue()) {
            case "none":
                return VoidNamespaceSerializer.INSTANCE; // No entry is ever written with it.
            case "row":
            case "key row":
                return buildRow(type, types.inputs.get(serializer.get("input").intValue()));
            case "time window":
                return new TimeWindow.Serializer();
            case "scalar":
            case "opaque":
                return buildScalar(type.get("type").textValue());
            case "list":
                return new ListSerializer<>(build(serializer.get("children").get(0), types));
            case "tuple":
                TypeSerializer<?>[] fields =
                        StreamSupport.stream(serializer.get("children").spliterator(), false)
                                .map(field -> build(field, types))
                                .toArray(TypeSerializer[]::new);
                return new TupleSerializer<>(Tuple.getTupleClass(fields.length), fields);
            default:
                throw unplanned();
        }
    }

    /** C++ has only an outline of each type, so the fields are found by their names. */
    private TypeSerializer<?> buildRow(JsonNode row, RowType input) {
        LogicalType[] fields = new LogicalType[row.path("children").size()];
        for (int i = 0; i < fields.length; i++) {
            int index = input.getFieldIndex(row.path("names").path(i).textValue());
            if (index < 0) {
                throw unplanned();
            }
            fields[i] = input.getTypeAt(index);
        }
        return new RowDataSerializer(fields);
    }

    private TypeSerializer<?> buildScalar(String type) {
        switch (type) {
            case "BOOLEAN":
                return BooleanSerializer.INSTANCE;
            case "INTEGER":
                return IntSerializer.INSTANCE;
            case "BIGINT":
                return LongSerializer.INSTANCE;
            default:
                throw unplanned();
        }
    }

    private IllegalStateException unplanned() {
        return new IllegalStateException(
                "Millrace: the planner gave no serializer for the state '" + name + "'.");
    }
}
