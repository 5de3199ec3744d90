package millrace.tests.fluss;

import static millrace.tests.fluss.Fluss.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.GenericArray;
import org.apache.fluss.row.GenericMap;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.TimestampNtz;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Fluss alters or fails at is left to its own code. */
@Tag("long")
class FlussOddValuesTest {
    private static Fluss fluss;

    @BeforeAll
    static void startCluster() throws Exception {
        fluss = Fluss.shared();
    }

    @Test
    void onlyTheBatchesWithOddValuesAreLeftToFluss() throws Exception {
        fluss.execute(
                "CREATE TABLE odd (id INT, chars ARRAY<CHAR(2)>, m MAP<ROW<k INT> NOT NULL, INT>)");
        fluss.append("odd", FlussOddValuesTest::oddRow, 0, 20_000);
        // In one log batch or in several, which are joined up to 4,096 rows.
        assertThat(
                        new Queries(fluss)
                                .add("SELECT id + 0, chars, MAP_VALUES(m) FROM odd", 20_000)
                                .leavingToFluss(rows -> rows > 0 && rows <= 3 * 4096)
                                .assertSame()
                                .get(0)
                                .get(5000))
                .contains("['ab']");
    }

    @Test
    void aTimeThatFlussCannotReadFailsAlsoIfNobodyReadsIt() throws Exception {
        fluss.execute("CREATE TABLE early (r ROW<id INT, ts TIMESTAMP(6)>)");
        fluss.append("early", i -> row(row(i, TimestampNtz.fromMillis(-5, 1000))), 0, 1);
        assertThat(new Queries(fluss).add("SELECT r.id FROM early", 0).assertSameFailure())
                .contains("IllegalArgumentException");
    }

    @Test
    void aNullWhereNoneIsAllowed() throws Exception {
        fluss.execute("CREATE TABLE strict (id INT, numbers ARRAY<INT NOT NULL>)");
        fluss.append("strict", i -> row(i, new GenericArray(new Object[] {1, null})), 0, 1);
        Queries query = new Queries(fluss).add("SELECT id + 1, numbers FROM strict", 0);
        assertThat(query.assertSameFailure()).contains("null");
    }

    /** Fluss cuts an element to its type's length, and orders a map by its own rows' hashes. */
    private static InternalRow oddRow(int i) {
        Object[] chars = {BinaryString.fromString(i == 5000 || i == 10_000 ? "abc" : "xy")};
        Map<?, ?> map = i == 19_999 ? Map.of(row(1), 1, row(2), 2, row(30), 3) : Map.of(row(i), i);
        return row(i, new GenericArray(chars), new GenericMap(map));
    }
}
