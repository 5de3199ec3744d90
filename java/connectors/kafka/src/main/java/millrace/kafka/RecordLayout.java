package millrace.kafka;

import java.io.Serializable;
import millrace.formats.Codec;
import org.apache.flink.table.types.logical.RowType;

/** Which fields of a sink's rows make which part of a Kafka record, and with which codec. */
final class RecordLayout implements Serializable {
    private static final long serialVersionUID = 1L;

    final RowType rowType;

    /** Null if the records have no key. */
    final Codec keyCodec;

    final int[] keyFields;
    final Codec valueCodec;
    final int[] valueFields;
    final int[] metadataFields;

    RecordLayout(
            RowType rowType,
            Codec keyCodec,
            int[] keyFields,
            Codec valueCodec,
            int[] valueFields,
            int[] metadataFields) {
        this.rowType = rowType;
        this.keyCodec = keyCodec;
        this.keyFields = keyFields;
        this.valueCodec = valueCodec;
        this.valueFields = valueFields;
        this.metadataFields = metadataFields;
    }
}
