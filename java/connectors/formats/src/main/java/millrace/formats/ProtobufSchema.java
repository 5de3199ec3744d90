package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** Describes a generated class's message, and all that it reaches, for protobuf/schema.h. */
final class ProtobufSchema {
    /** Methods of a FieldDescriptor, whose answers C++ gets under the same names. */
    private static final List<String> TRAITS =
            List.of(
                    "isRepeated",
                    "isMapField",
                    "isPacked",
                    "isRequired",
                    "hasPresence",
                    "needsUtf8Check",
                    "legacyEnumFieldTreatedAsClosed");

    private final ObjectNode json;

    // Descriptors, which fields refer to by position.
    private final List<Object> messages = new ArrayList<>();
    private final List<Object> enums = new ArrayList<>();

    ProtobufSchema(ObjectNode json) {
        this.json = json;
    }

    /** Returns why the native codec cannot follow the generated code, if that is so. */
    Optional<String> describe(Class<?> generated) throws ReflectiveOperationException {
        Object root = generated.getMethod("getDescriptor").invoke(null);
        json.put("isProto3", "proto3".equals(call(root, "getFile", "toProto", "getSyntax")));
        messages.add(root);
        ArrayNode described = json.putArray("messages");
        for (int i = 0; i < messages.size(); i++) {
            Object message = messages.get(i);
            if (!call(message, "getFile", "getOptions", "getOptimizeFor", "name").equals("SPEED")
                    || (Boolean) call(message, "getOptions", "getMessageSetWireFormat")) {
                return Optional.of(
                        "the Protobuf message "
                                + call(message, "getFullName")
                                + " is optimized for code size, or is a message set");
            }
            describeMessage(message, described.addArray());
        }
        described = json.putArray("enums");
        for (Object type : enums) {
            ArrayNode values = described.addArray();
            for (Object value : (List<?>) call(type, "getValues")) {
                describeName(value, values.addObject());
            }
        }
        return Optional.empty();
    }

    private void describeMessage(Object message, ArrayNode to) throws ReflectiveOperationException {
        SortedMap<Integer, Object> fields = new TreeMap<>();
        for (Object field : (List<?>) call(message, "getFields")) {
            fields.put((Integer) call(field, "getNumber"), field);
        }
        for (Object field : fields.values()) {
            describeField(field, to.addObject());
        }
    }

    private void describeField(Object field, ObjectNode to) throws ReflectiveOperationException {
        String type = (String) call(field, "getType", "name");
        describeName(field, to);
        to.put("type", type);
        for (String trait : TRAITS) {
            to.put(trait, (Boolean) call(field, trait));
        }
        Object oneof = call(field, "getRealContainingOneof");
        if (oneof != null) {
            to.put("oneof", (Integer) call(oneof, "getIndex"));
        }
        if (type.equals("ENUM")) {
            to.put("enum", position(call(field, "getEnumType"), enums));
        }
        if (type.equals("MESSAGE") || type.equals("GROUP")) {
            to.put("message", position(call(field, "getMessageType"), messages));
        } else if (!to.get("isRepeated").asBoolean()) {
            Object value = call(field, "getDefaultValue");
            describeDefault(type.equals("ENUM") ? call(value, "getNumber") : value, to);
        }
    }

    private static void describeName(Object fieldOrValue, ObjectNode to)
            throws ReflectiveOperationException {
        to.put("name", (String) call(fieldOrValue, "getName"));
        to.put("number", (Integer) call(fieldOrValue, "getNumber"));
    }

    private static void describeDefault(Object value, ObjectNode to)
            throws ReflectiveOperationException {
        if (value instanceof Float) {
            to.put("defaultBits", Float.floatToRawIntBits((Float) value));
        } else if (value instanceof Double) {
            to.put("defaultBits", Double.doubleToRawLongBits((Double) value));
        } else if (value instanceof Number) {
            to.put("defaultBits", ((Number) value).longValue());
        } else if (value instanceof Boolean) {
            to.put("defaultBits", (Boolean) value ? 1 : 0);
        } else {
            byte[] bytes =
                    value instanceof String
                            ? ((String) value).getBytes(UTF_8)
                            : (byte[]) call(value, "toByteArray");
            ArrayNode list = to.putArray("defaultBytes");
            for (byte b : bytes) {
                list.add(b);
            }
        }
    }

    private static int position(Object descriptor, List<Object> known) {
        if (!known.contains(descriptor)) {
            known.add(descriptor);
        }
        return known.indexOf(descriptor);
    }

    /** Calls each method on the result of the one before. */
    private static Object call(Object target, String... methods)
            throws ReflectiveOperationException {
        for (String name : methods) {
            Method method = target.getClass().getMethod(name);
            target = method.invoke(target);
        }
        return target;
    }
}
