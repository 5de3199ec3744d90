package millrace.paimon.adapter;

import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.paimon.flink.FlinkRowWrapper;

/**
 * A BatchRef or a RowData, in the guise of one of Paimon's rows. It is reused: whoever gets it is
 * done with it on returning.
 */
final class Parcel extends FlinkRowWrapper {
    private final ProjectedRowData shown;

    private Object content;

    Parcel(int fields) {
        this(ProjectedRowData.from(IntStream.range(0, fields).toArray()));
    }

    private Parcel(ProjectedRowData shown) {
        super(shown);
        this.shown = shown;
    }

    /** A partitioner sends the content where {@code label} belongs. */
    Parcel of(Object content, RowData label) {
        this.content = content;
        shown.replaceRow(label);
        return this;
    }

    Parcel of(RowData row) {
        return of(row, row);
    }

    Object content() {
        return content;
    }
}
