package millrace.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.runtime.PrivateField;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Writes down how Avro's resolver reads one schema as another, for native/formats/avro/plan.h. An
 * "action" is a Resolver.Action.
 */
final class AvroPlans {
    /** A named type counts wherever it is used. */
    private static final int MAX_TYPES = 20_000;

    private static final int MAX_DEPTH = 200;
    private static final Set<String> STRING_TYPES = Set.of("CharSequence", "String", "Utf8");

    private final AvroLibrary avro;
    private final List<Object> openRecords = new ArrayList<>();
    private int types;
    private boolean tooLarge;

    private AvroPlans(AvroLibrary avro) {
        this.avro = avro;
    }

    /** Empty if the schemas are too large or too deep. */
    static Optional<ObjectNode> of(AvroLibrary avro, Object writer, Object reader) {
        AvroPlans plans = new AvroPlans(avro);
        ObjectNode plan = plans.describe(avro.resolve(writer, reader), 0);
        return plans.tooLarge ? Optional.empty() : Optional.of(plan);
    }

    /** A plan that leaves every message to Flink. */
    static ObjectNode error() {
        return JsonNodeFactory.instance.objectNode().put("type", "ERROR");
    }

    static ArrayNode bytes(byte[] bytes) {
        ArrayNode numbers = JsonNodeFactory.instance.arrayNode();
        for (byte b : bytes) {
            numbers.add(b);
        }
        return numbers;
    }

    private ObjectNode describe(Object action, int depth) {
        String kind = get(action, "type").toString();
        if (kind.equals("READER_UNION")) {
            return describe(get(action, "actualAction"), depth);
        }
        ObjectNode plan = JsonNodeFactory.instance.objectNode();
        Object writer = get(action, "writer");
        Object reader = get(action, "reader");
        if (kind.equals("SKIP")) {
            return describe(avro.resolve(writer, writer), depth);
        }
        tooLarge |= ++types > MAX_TYPES || depth > MAX_DEPTH;
        if (tooLarge || kind.equals("ERROR") || !STRING_TYPES.contains(stringType(reader))) {
            return error();
        }
        int open = openRecords.lastIndexOf(action);
        if (open >= 0) {
            return plan.put("type", "AGAIN").put("size", openRecords.size() - 1 - open);
        }
        String type = avro.ask(writer, "getType").toString();
        plan.put("type", type).put("label", (String) avro.ask(writer, "getFullName"));
        switch (type) {
            case "RECORD":
                describeRecord(action, plan, depth);
                break;
            case "UNION":
                ArrayNode branches = plan.putArray("parts");
                for (Object branch : (Object[]) get(action, "actions")) {
                    branches.add(describe(branch, depth + 1));
                }
                break;
            case "ARRAY":
            case "MAP":
                plan.put("stringKeys", stringType(reader).equals("String"));
                plan.putArray("parts").add(describe(get(action, "elementAction"), depth + 1));
                break;
            case "ENUM":
                List<?> known = (List<?>) avro.ask(reader, "getEnumSymbols");
                ArrayNode symbols = plan.putArray("symbols");
                for (int index : (int[]) get(action, "adjustments")) {
                    symbols.add(index < 0 ? "" : (String) known.get(index));
                }
                break;
            case "FIXED":
                plan.put("size", (int) avro.ask(writer, "getFixedSize"));
                break;
            default:
                plan.put("as", avro.ask(reader, "getType").toString());
        }
        return plan;
    }

    private void describeRecord(Object action, ObjectNode plan, int depth) {
        // The reader's fields as the writer has them, and then those that it lacks.
        Object[] order = (Object[]) get(action, "readerOrder");
        ArrayNode fields = plan.put("size", order.length).putArray("parts");
        int next = 0;
        openRecords.add(action);
        for (Object fieldAction : (Object[]) get(action, "fieldActions")) {
            ObjectNode field = describe(fieldAction, depth + 1);
            boolean skipped = get(fieldAction, "type").toString().equals("SKIP");
            fields.add(skipped ? field : place(field, order[next++]));
        }
        for (; next < order.length; next++) {
            Object schema = get(order[next], "schema");
            Object value = get(order[next], "defaultValue");
            if (!value.toString().equals("null")) {
                ObjectNode field = describe(avro.resolve(schema, schema), depth + 1);
                field.set("default", bytes(avro.encode(schema, value)));
                fields.add(place(field, order[next]));
            }
        }
        openRecords.remove(openRecords.size() - 1);
    }

    private static ObjectNode place(ObjectNode plan, Object readerField) {
        return plan.put("name", (String) get(readerField, "name"))
                .put("position", (int) get(readerField, "position"));
    }

    private String stringType(Object schema) {
        Object name = avro.ask(schema, "getProp", "avro.java.string");
        return name == null ? "Utf8" : (String) name;
    }

    private static Object get(Object target, String field) {
        return PrivateField.read(target, field, Object.class);
    }
}
