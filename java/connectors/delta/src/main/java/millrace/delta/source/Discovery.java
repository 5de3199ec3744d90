package millrace.delta.source;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import millrace.delta.table.StateSerializer;
import millrace.delta.table.TableLayout;

/** Splits, and how far into the log they reach. With all pending ones, the enumerator's state. */
public final class Discovery {
    /** A layout is written only where it differs from the one before. */
    public static final StateSerializer<Discovery> SERIALIZER =
            new StateSerializer<>() {
                @Override
                protected void write(Discovery state, DataOutput out) throws IOException {
                    out.writeLong(state.version);
                    state.layout.write(out);
                    out.writeInt(state.splits.size());
                    TableLayout last = state.layout;
                    for (DeltaSplit split : state.splits) {
                        boolean differs = !split.layout.equals(last);
                        out.writeBoolean(differs);
                        if (differs) {
                            last = split.layout;
                            last.write(out);
                        }
                        split.writeAllButLayout(out);
                    }
                }

                @Override
                protected Discovery read(DataInput in) throws IOException {
                    long version = in.readLong();
                    TableLayout layout = TableLayout.read(in);
                    List<DeltaSplit> splits = new ArrayList<>();
                    TableLayout last = layout;
                    for (int left = in.readInt(); left > 0; left--) {
                        last = in.readBoolean() ? TableLayout.read(in) : last;
                        splits.add(DeltaSplit.read(last, in));
                    }
                    return new Discovery(version, layout, splits);
                }
            };

    /** The last version that was looked at, and the table's layout in it. */
    final long version;

    final TableLayout layout;
    final List<DeltaSplit> splits;

    public Discovery(long version, TableLayout layout, List<DeltaSplit> splits) {
        this.version = version;
        this.layout = layout;
        this.splits = splits;
    }
}
