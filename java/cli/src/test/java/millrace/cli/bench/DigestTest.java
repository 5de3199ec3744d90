package millrace.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestTest {
    private static final RowType TYPE = RowType.of(VarCharType.STRING_TYPE, new BigIntType());
    private static final List<String> NO_KEY = List.of();

    @TempDir Path folder;

    @Test
    void changelogsThatLeadToOneTableAreEqual() {
        assertThat(digest(NO_KEY, "+I a 2", "+I b 5"))
                .isEqualTo(digest(NO_KEY, "+I b 5", "+I a 1", "-U a 1", "+U a 2"))
                .isEqualTo(digest(List.of("f0"), "+I a 1", "+I c 1", "+U a 2", "-D c 9", "+I b 5"));
    }

    @Test
    void differentTablesDiffer() {
        assertThat(
                        List.of(
                                digest(NO_KEY, "+I a 1", "+I b 2"),
                                digest(NO_KEY, "+I a 2", "+I b 1"),
                                digest(NO_KEY, "+I a 1", "+I a 1"),
                                digest(NO_KEY, "+I b 2", "+I b 2"),
                                digest(NO_KEY, "+I a 0"),
                                digest(NO_KEY, "+I a NULL")))
                .doesNotHaveDuplicates();
    }

    @Test
    void filesCountByPartitionAndLineNotByName() throws IOException {
        write("one/p=1/part-a", "x\ny\n");
        write("two/p=1/part-b", "y\n");
        write("two/p=1/part-c", "x\n");
        write("two/p=1/.part-d.inprogress", "z\n");
        write("moved/p=2/part-a", "x\ny\n");
        write("committed/p=1/part-a", "x\ny\n");
        write("committed/p=1/_SUCCESS", "");
        assertThat(files("one"))
                .isEqualTo(files("two"))
                .isNotIn(files("moved"), files("committed"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private String files(String name) throws IOException {
        return Digest.ofFiles(folder.resolve(name)).toString();
    }

    private static String digest(List<String> key, String... changes) {
        Digest digest = new Digest();
        DigestWriter writer = new DigestWriter(digest, TYPE, key, null);
        for (String change : changes) {
            String[] parts = change.split(" ");
            RowKind kind = RowKind.values()[List.of("+I", "-U", "+U", "-D").indexOf(parts[0])];
            Long number = parts[2].equals("NULL") ? null : Long.valueOf(parts[2]);
            writer.write(
                    GenericRowData.ofKind(kind, StringData.fromString(parts[1]), number), null);
        }
        return digest.toString();
    }
}
