package millrace.tests.fluss;

import java.util.List;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.lake.AllTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;

/** Rows of all the types that Fluss has, with values that stock Flink can read back. */
final class FlussTypes {
    static final int ROWS = 600;

    /** The order of a map's entries shows only in what is made of it. */
    static final String WITH_MAP_ORDERS = "*, MAP_KEYS(c_map), MAP_VALUES(c_map_array)";

    // The catalog takes any TIME for a TIME(0), and then refuses to read the table.
    private static final AllTypes TYPES =
            new AllTypes(ROWS)
                    .without("c_varchar", "c_multiset", "c_time3")
                    .with("c_array_row", "ARRAY<ROW<a BIGINT, b DECIMAL(20, 2), c TIMESTAMP(3)>>")
                    .tame("c_timestamp6", "c_timestamp9", "c_ltz6", "c_ltz9");

    private FlussTypes() {}

    static String columns() {
        return TYPES.columns();
    }

    static String source(String name) {
        List<RowData> rows = TYPES.rows();
        rows.forEach(row -> cutEarlyTimes((GenericRowData) row));
        return "CREATE TEMPORARY TABLE %s (%s) WITH (%s)"
                .formatted(name, columns(), ProgrammedTable.options(ROWS, rows::get));
    }

    /** Fluss cannot read a time before 1970 that lies within a millisecond. */
    private static void cutEarlyTimes(GenericRowData row) {
        for (int i = 0; i < row.getArity(); i++) {
            if (row.getField(i) instanceof TimestampData time && time.getMillisecond() < 0) {
                row.setField(i, TimestampData.fromEpochMillis(time.getMillisecond()));
            }
        }
    }
}
