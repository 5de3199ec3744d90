package millrace.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.formats.Codec;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** Decides whether a Kafka sink encodes natively, and wraps Flink's sink if so. */
final class SinkSwap {
    private SinkSwap() {}

    static Claim<NativeSink> claim(TableBoundary table) {
        SinkTransformation<?, ?> write = (SinkTransformation<?, ?>) table.transformation();
        Sink<?> stock = write.getSink();
        SinkInternals internals;
        try {
            internals = new SinkInternals(stock);
        } catch (ReflectiveOperationException | IllegalStateException e) {
            return Claim.declined("the Kafka connector is of another version: " + e.getMessage());
        }
        Object dynamicSink = table.table();
        DataType physical = PrivateField.read(dynamicSink, "physicalDataType", DataType.class);
        RowType physicalType = (RowType) physical.getLogicalType();
        int[] keyFields = PrivateField.read(dynamicSink, "keyProjection", int[].class);
        int[] valueFields = PrivateField.read(dynamicSink, "valueProjection", int[].class);

        Codec keyCodec = null;
        SerializationSchema<RowData> keySchema = internals.keySchema();
        if (keySchema != null) {
            String prefix = PrivateField.read(dynamicSink, "keyPrefix", String.class);
            RowType keyType = project(physicalType, keyFields, prefix == null ? "" : prefix);
            Claim<Codec> key = Formats.encoding(table.options(), "key.format", keySchema, keyType);
            if (key.reason().isPresent()) {
                return Claim.declined(key.reason().get());
            }
            keyCodec = key.value().get();
        }
        Claim<Codec> value =
                Formats.encoding(
                        table.options(),
                        table.options().containsKey("format") ? "format" : "value.format",
                        internals.valueSchema(),
                        project(physicalType, valueFields, ""));
        if (value.reason().isPresent()) {
            return Claim.declined(value.reason().get());
        }

        int[] metadataFields =
                IntStream.range(physicalType.getFieldCount(), table.rowType().getFieldCount())
                        .toArray();
        RecordLayout layout =
                new RecordLayout(
                        table.rowType(),
                        keyCodec,
                        keyFields,
                        value.value().get(),
                        valueFields,
                        metadataFields);
        BatchSink wrapper = BatchSink.around(stock, layout);
        PrivateField sink = TransformationFields.sink();
        return Claim.of(
                new NativeSink() {
                    @Override
                    public void install() {
                        sink.set(write, wrapper);
                    }

                    @Override
                    public void dropFailingRows() {
                        wrapper.dropFailingRows();
                    }
                });
    }

    private static RowType project(RowType type, int[] positions, String prefix) {
        List<RowType.RowField> fields =
                Arrays.stream(positions)
                        .mapToObj(position -> withoutPrefix(type.getFields().get(position), prefix))
                        .collect(Collectors.toList());
        return new RowType(false, fields);
    }

    private static RowType.RowField withoutPrefix(RowType.RowField field, String prefix) {
        return field.getName().startsWith(prefix)
                ? new RowType.RowField(field.getName().substring(prefix.length()), field.getType())
                : field;
    }
}
