package millrace.columnar;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A node of a Parquet schema, copied from a Type of parquet-java. That is done by reflection, since
 * each connector has those classes under a package name of its own.
 */
final class SchemaNode implements Serializable {
    private static final long serialVersionUID = 1L;

    final String name;
    final String repetition;

    /** Null for none. */
    final Integer id;

    /** The name of a constant of PrimitiveTypeName, or empty for a group. */
    final String physical;

    final int length;

    /** As parquet-java prints it: of {@code DECIMAL(9,2)} the word, or empty for none. */
    final String annotation;

    final List<String> arguments;
    final List<SchemaNode> children = new ArrayList<>();

    SchemaNode(Object type) throws ReflectiveOperationException {
        name = (String) get(type, "getName");
        repetition = get(type, "getRepetition").toString();
        Object givenId = get(type, "getId");
        id = givenId == null ? null : (Integer) get(givenId, "intValue");
        Object logical = get(type, "getLogicalTypeAnnotation");
        String[] words = (logical == null ? "" : logical.toString()).split("[(,)]");
        annotation = words[0];
        arguments = List.copyOf(List.of(words).subList(1, words.length));
        boolean primitive = (Boolean) get(type, "isPrimitive");
        physical = primitive ? get(type, "getPrimitiveTypeName").toString() : "";
        length = primitive ? (Integer) get(type, "getTypeLength") : 0;
        if (!primitive) {
            for (Object field : (List<?>) get(type, "getFields")) {
                children.add(new SchemaNode(field));
            }
        }
    }

    private static Object get(Object owner, String method) throws ReflectiveOperationException {
        return owner.getClass().getMethod(method).invoke(owner);
    }

    boolean isLeaf() {
        return !physical.isEmpty();
    }

    boolean isRepeated() {
        return repetition.equals("REPEATED");
    }

    /** All but its children. */
    void describe(ObjectNode json) {
        json.put("name", name).put("repetition", repetition).put("id", id == null ? -1 : id);
        json.put("physical", physical).put("length", length).put("annotation", annotation);
        arguments.forEach(json.putArray("arguments")::add);
    }
}
