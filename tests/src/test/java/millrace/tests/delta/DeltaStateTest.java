package millrace.tests.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import millrace.delta.sink.Written;
import millrace.delta.source.DeltaSplit;
import millrace.delta.source.Discovery;
import millrace.delta.table.DataFile;
import millrace.delta.table.TableLayout;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.junit.jupiter.api.Test;

/** The bytes of version 1 of the connector's state. Every later release must read them. */
class DeltaStateTest {
    private static final TableLayout LAYOUT = new TableLayout("t", "{}", "id", List.of("é"));
    private static final String LAYOUT_BYTES =
            "00000001 74 00000002 7b7d 00000002 6964 00000001 00000002 c3a9";

    private static final DataFile FILE =
            new DataFile("f", Collections.singletonMap("p", null), 1, 2, "s", "v");
    private static final String FILE_BYTES =
            "00000001 66 00000001 00000001 70 ffffffff 0000000000000001 0000000000000002"
                    + " 00000001 73 00000001 76";

    private static final DeltaSplit SPLIT = new DeltaSplit(3, LAYOUT, FILE, 4, 5, 6);
    private static final String SPLIT_BYTES =
            "0000000000000003" + FILE_BYTES + "0000000000000004 0000000000000005 0000000000000006";

    @Test
    void split() throws IOException {
        assertStored(DeltaSplit.SERIALIZER, SPLIT, LAYOUT_BYTES + SPLIT_BYTES);
    }

    @Test
    void enumerator() throws IOException {
        assertStored(
                Discovery.SERIALIZER,
                new Discovery(7, new TableLayout("t", "", "", List.of()), List.of(SPLIT, SPLIT)),
                "0000000000000007 00000001 74 00000000 00000000 00000000 00000002"
                        + ("01" + LAYOUT_BYTES + SPLIT_BYTES)
                        + ("00" + SPLIT_BYTES));
    }

    @Test
    void committable() throws IOException {
        assertStored(
                Written.SERIALIZER,
                new Written("w", 8, LAYOUT, List.of("k"), List.of(FILE)),
                "00000001 77 0000000000000008"
                        + LAYOUT_BYTES
                        + "00000001 00000001 6b 00000001"
                        + FILE_BYTES);
    }

    private static <T> void assertStored(
            SimpleVersionedSerializer<T> serializer, T value, String hex) throws IOException {
        byte[] stored = HexFormat.of().parseHex(hex.replace(" ", ""));
        assertThat(serializer.deserialize(1, stored)).usingRecursiveComparison().isEqualTo(value);
        assertThat(serializer.getVersion()).isOne();
        assertThat(serializer.serialize(value)).isEqualTo(stored);
        assertThatThrownBy(() -> serializer.deserialize(2, stored))
                .hasMessageContaining("a later release");
    }
}
