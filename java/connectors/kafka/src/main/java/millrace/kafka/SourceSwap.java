package millrace.kafka;

import java.util.Map;
import java.util.Optional;
import millrace.formats.Codec;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.transformations.SourceTransformation;

/**
 * Decides whether a Kafka source is read natively, and swaps it if so. It goes by the objects that
 * Flink built, which also keep all options that do not concern a format.
 */
final class SourceSwap {
    private SourceSwap() {}

    static Claim<NativeSource> claim(TableBoundary table) {
        SourceTransformation<?, ?, ?> scan;
        StockDeserializer stock;
        try {
            scan = (SourceTransformation<?, ?, ?>) table.transformation();
            stock = new StockDeserializer(scan.getSource());
        } catch (ReflectiveOperationException | IllegalStateException | ClassCastException e) {
            return Claim.declined("this version of the Kafka connector is unknown: " + e);
        }
        Map<String, String> options = table.options();
        String valueFormat = options.containsKey("format") ? "format" : "value.format";
        Claim<Codec> value = Formats.decoding(options, valueFormat, stock.valueSchema);
        Claim<Codec> key =
                stock.keySchema == null
                        ? Claim.notMine()
                        : Formats.decoding(options, "key.format", stock.keySchema);
        Optional<String> refusal = value.reason().or(key::reason);
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        SourceLayout layout =
                new SourceLayout(
                        table.rowType(), stock, key.value().orElse(null), value.value().get());
        Optional<String> misfit = layout.misfit();
        if (misfit.isPresent()) {
            return Claim.declined(
                    "Flink gives the column " + misfit.get() + " values of another type");
        }
        PrivateField field = TransformationFields.source();
        Source<?, ?, ?> source = scan.getSource();
        return Claim.of(spec -> field.set(scan, new NativeKafkaSource<>(source, layout, spec)));
    }
}
