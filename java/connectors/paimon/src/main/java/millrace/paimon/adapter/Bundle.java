package millrace.paimon.adapter;

import java.util.Iterator;
import java.util.stream.IntStream;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.BundleRecords;

/** A batch on its way to one file. Paimon takes it apart only to build a file index. */
final class Bundle implements BundleRecords {
    private final BatchRows rows;
    private final Parcel parcel;

    BatchRef batch;

    Bundle(RowType type) {
        rows = new BatchRows(type);
        parcel = new Parcel(type.getFieldCount());
    }

    @Override
    public long rowCount() {
        return batch.size();
    }

    @Override
    public Iterator<InternalRow> iterator() {
        rows.pointTo(batch);
        Iterator<Integer> positions = IntStream.range(0, batch.size()).iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return positions.hasNext();
            }

            @Override
            public InternalRow next() {
                return parcel.of(rows.view(positions.next()));
            }
        };
    }
}
