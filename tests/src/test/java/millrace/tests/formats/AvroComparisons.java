package millrace.tests.formats;

import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.avro.SystemLimitException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;

/** What the tests of the Avro formats share. */
final class AvroComparisons {
    /** All types that the three formats have in common. */
    static final String COLUMNS =
            """
            b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE,
            small DECIMAL(5, 2), widest DECIMAL(18, 0), wide DECIMAL(38, 10), c CHAR(3), s STRING,
            bin BINARY(2), vb BYTES, dt DATE, t0 TIME(0), t3 TIME(3), ts0 TIMESTAMP(0),
            ts3 TIMESTAMP(3), n32 INT NOT NULL, ns STRING NOT NULL, ai ARRAY<INT NOT NULL> NOT NULL,
            aa ARRAY<ARRAY<STRING>>, ad ARRAY<DECIMAL(30, 3)>, ab ARRAY<BOOLEAN>, ay ARRAY<TINYINT>,
            m MAP<STRING, DOUBLE>, mm MAP<STRING, MAP<CHAR(2), SMALLINT>>, ms MULTISET<STRING>,
            r ROW<x INT, y ROW<z STRING NOT NULL, w DECIMAL(20, 2)>>, nr ROW<x FLOAT> NOT NULL,
            ar ARRAY<ROW<a TINYINT, b DECIMAL(25, 1), c MAP<STRING, ROW<t TIMESTAMP(3), v BYTES>>>>
            """;

    private AvroComparisons() {}

    static FormatComparison of(StockFormat format) {
        return new FormatComparison(format).resettingAfterFailures(AvroComparisons::dropBytes);
    }

    /** Keeps Avro from allocating the gigabytes that damaged lengths claim. It fails either way. */
    static FormatComparison.Outcome assertReadsMutations(
            FormatComparison comparison, List<byte[]> messages, int count) throws Exception {
        List<PrivateField> limits =
                List.of(
                        limit("maxBytesLength"),
                        limit("maxStringLength"),
                        limit("maxCollectionLength"));
        Object usual = limits.get(0).get(null);
        limits.forEach(limit -> limit.set(null, 1 << 17));
        try {
            return comparison.assertReads(Mutations.of(messages, count, count));
        } finally {
            limits.forEach(limit -> limit.set(null, usual));
        }
    }

    private static PrivateField limit(String name) {
        return new PrivateField(SystemLimitException.class, name);
    }

    /** What a failure leaves in the decoder's buffer would not outlive the job. */
    private static void dropBytes(Object schema) {
        Object rows =
                schema instanceof AvroRowDataDeserializationSchema
                        ? schema
                        : PrivateField.read(schema, "avroDeserializer", Object.class);
        Object records = PrivateField.read(rows, "nestedSchema", Object.class);
        if (PrivateField.read(records, "decoder", Object.class) instanceof BinaryDecoder decoder) {
            new PrivateField(BinaryDecoder.class, "pos").set(decoder, 0);
            new PrivateField(BinaryDecoder.class, "limit").set(decoder, 0);
        }
    }
}
