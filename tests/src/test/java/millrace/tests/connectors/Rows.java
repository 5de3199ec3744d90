package millrace.tests.connectors;

import java.io.Serializable;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** The content of a test table. An index gives the same change in every attempt of a job. */
interface Rows extends Serializable {
    int size();

    RowKind kind(int index);

    /** The change at {@code index}, with its kind set. */
    RowData get(int index);
}
