package millrace.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeutils.base.LocalDateSerializer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RawType;
import org.junit.jupiter.api.Test;

/** The format raw against Flink's. */
class RawTest {
    private static final String TYPES =
            "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE CHAR(3) STRING BINARY(2) BYTES";

    @Test
    void everyTypeInBothByteOrders() throws Exception {
        List<String> types = new ArrayList<>(List.of(TYPES.split(" ")));
        types.add(
                new RawType<>(LocalDate.class, LocalDateSerializer.INSTANCE)
                        .asSerializableString());
        for (String type : types) {
            for (String order : List.of("big-endian", "LITTLE-endian")) {
                StockFormat format =
                        new StockFormat("raw", "v " + type).option("endianness", order);
                FormatComparison comparison = new FormatComparison(format);
                List<RowData> rows = new RandomRows(1).withExtremes().of(format.rowType(), 200);
                List<byte[]> written = comparison.assertWrites(rows).assertAllNative().messages();
                assertThat(written).containsNull();
                comparison.assertReads(written).assertAllNative();
                if (!type.startsWith("RAW")) {
                    comparison.assertReads(Mutations.of(written, 300, 1)).assertAllNative();
                }
            }
        }
    }

    @Test
    void unicodeCharsets() throws Exception {
        for (String charset : List.of("utf8", "UTF-16", "UTF-16BE", "UTF-16LE")) {
            StockFormat format = text(charset);
            FormatComparison comparison = new FormatComparison(format);
            List<RowData> rows = new RandomRows(2).withExtremes().of(format.rowType(), 300);
            List<byte[]> written = comparison.assertWrites(rows).assertAllNative().messages();
            comparison.assertReads(written).assertAllNative();
            comparison.assertReads(Mutations.of(written, 1000, 2)).assertLeftAtMost(100);
        }
    }

    @Test
    void aTableIsLearnedFromTheFirstMessage() throws Exception {
        String samples =
                "US-ASCII:plain ISO-8859-1:größer windows-1252:5€ KOI8-R:ключ IBM037:Größe"
                        + " GBK:中文 GB18030:中文 Shift_JIS:ｶ長い EUC-KR:한글 Big5:中文";
        for (String sample : samples.split(" ")) {
            StockFormat format = text(sample.split(":")[0]);
            FormatComparison comparison = new FormatComparison(format);
            List<RowData> rows = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                rows.add(GenericRowData.of(StringData.fromString(sample + i)));
            }
            List<byte[]> written = comparison.assertWrites(rows).assertLeftAtMost(1).messages();
            comparison.assertReads(written).assertLeftAtMost(1);
            comparison.assertReads(Mutations.of(written, 500, 3));
            comparison.assertWrites(new RandomRows(3).withExtremes().of(format.rowType(), 200));
        }
    }

    @Test
    void aCharsetWithoutATableIsDeclinedForTextOnly() {
        String reason = "the native codec does not know the charset ISO-2022-JP";
        FormatComparison text = new FormatComparison(text("ISO-2022-JP"));
        assertThat(text.decoding().reason()).contains(reason);
        assertThat(text.encoding().reason()).contains(reason);
        StockFormat number = new StockFormat("raw", "v INT").option("charset", "ISO-2022-JP");
        assertThat(new FormatComparison(number).decoding().value()).isPresent();
    }

    private static StockFormat text(String charset) {
        return new StockFormat("raw", "v STRING").option("charset", charset);
    }
}
