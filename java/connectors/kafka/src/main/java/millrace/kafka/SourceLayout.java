package millrace.kafka;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import millrace.formats.Codec;
import millrace.runtime.TypeJson;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Which part of a record each of a source's columns comes from: key, value or metadata. */
final class SourceLayout implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int NONE = -1;

    /** Null if the table has no key format. */
    final Codec key;

    final Codec value;

    private final RowType rowType;

    // For each column, its field in that part, or NONE.
    private final int[] keyFields;
    private final int[] valueFields;
    private final int[] metadataFields;

    SourceLayout(RowType rowType, StockDeserializer stock, Codec key, Codec value) {
        this.rowType = rowType;
        this.key = key;
        this.value = value;
        int arity = rowType.getFieldCount();
        keyFields = invert(stock.keyProjection);
        valueFields = invert(stock.valueProjection);
        metadataFields = invert(IntStream.range(arity - stock.metadataCount(), arity).toArray());
        for (int column = 0; column < arity; column++) {
            // The value overwrites the key, so only a tombstone shows a field that both have.
            if (valueFields[column] != NONE && !stock.upserts) {
                keyFields[column] = NONE;
            }
        }
    }

    private int[] invert(int[] columns) {
        int[] fields = new int[rowType.getFieldCount()];
        Arrays.fill(fields, NONE);
        for (int field = 0; field < columns.length; field++) {
            fields[columns[field]] = field;
        }
        return fields;
    }

    /**
     * A column that gets a field of another type. Flink shifts a value format's metadata by the
     * number of fields that are in both the key and the value.
     */
    Optional<String> misfit() {
        return IntStream.range(0, rowType.getFieldCount())
                .filter(i -> !fits(i, key, keyFields[i]) || !fits(i, value, valueFields[i]))
                .mapToObj(rowType.getFieldNames()::get)
                .findFirst();
    }

    private boolean fits(int column, Codec part, int field) {
        return field == NONE
                || haveOneForm(rowType.getTypeAt(column), part.rowType().getTypeAt(field));
    }

    private static boolean haveOneForm(LogicalType first, LogicalType second) {
        List<LogicalType> these = first.getChildren();
        List<LogicalType> those = second.getChildren();
        return first.getTypeRoot() == second.getTypeRoot()
                && (!(first instanceof DecimalType) || first.copy(true).equals(second.copy(true)))
                && these.size() == those.size()
                && IntStream.range(0, these.size())
                        .allMatch(i -> haveOneForm(these.get(i), those.get(i)));
    }

    RowType metadataType() {
        return RowType.of(
                IntStream.range(0, rowType.getFieldCount())
                        .filter(column -> metadataFields[column] != NONE)
                        .mapToObj(rowType::getTypeAt)
                        .toArray(LogicalType[]::new));
    }

    String keyDemand(String demand) throws IOException {
        return demandOn(keyFields, demand).toString();
    }

    String valueDemand(String demand) throws IOException {
        return demandOn(valueFields, demand).toString();
    }

    JsonNode metadataDemand(String demand) throws IOException {
        return demandOn(metadataFields, demand);
    }

    /** What a demand on the columns asks of each field of one part. */
    private static ArrayNode demandOn(int[] fields, String demand) throws IOException {
        JsonNode columns = new ObjectMapper().readTree(demand);
        ArrayNode part = JsonNodeFactory.instance.arrayNode();
        for (int column = 0; column < fields.length; column++) {
            JsonNode wanted = columns.isArray() ? columns.get(column) : columns;
            if (fields[column] != NONE && wanted != null) {
                while (part.size() <= fields[column]) {
                    part.add(false);
                }
                part.set(fields[column], wanted);
            }
        }
        return part;
    }

    /** For C++'s RecordAssembler. */
    ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().set("type", TypeJson.of(rowType));
        put(json.putArray("keyFields"), keyFields);
        put(json.putArray("valueFields"), valueFields);
        put(json.putArray("metadataFields"), metadataFields);
        return json;
    }

    private static void put(ArrayNode array, int[] fields) {
        Arrays.stream(fields).forEach(array::add);
    }
}
