package millrace.delta.source;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import millrace.delta.table.DataFile;
import millrace.delta.table.StateSerializer;
import millrace.delta.table.TableLayout;
import org.apache.flink.api.connector.source.SourceSplit;

/** The row groups of a data file whose middle is in a range of bytes. */
public final class DeltaSplit implements SourceSplit {
    public static final StateSerializer<DeltaSplit> SERIALIZER =
            new StateSerializer<>() {
                @Override
                protected void write(DeltaSplit split, DataOutput out) throws IOException {
                    split.layout.write(out);
                    split.writeAllButLayout(out);
                }

                @Override
                protected DeltaSplit read(DataInput in) throws IOException {
                    return DeltaSplit.read(TableLayout.read(in), in);
                }
            };

    /** The version of the snapshot or commit that has the file, and the table's layout then. */
    final long version;

    final TableLayout layout;
    final DataFile file;
    final long start;
    final long length;

    /** How many of its rows are done. Rows that the deletion vector holds do not count. */
    final long position;

    public DeltaSplit(
            long version,
            TableLayout layout,
            DataFile file,
            long start,
            long length,
            long position) {
        this.version = version;
        this.layout = layout;
        this.file = file;
        this.start = start;
        this.length = length;
        this.position = position;
    }

    /** A later version may bring a file back. */
    @Override
    public String splitId() {
        return file.path + "@" + version + ":" + start;
    }

    DeltaSplit at(long position) {
        return new DeltaSplit(version, layout, file, start, length, position);
    }

    void writeAllButLayout(DataOutput out) throws IOException {
        out.writeLong(version);
        file.write(out);
        out.writeLong(start);
        out.writeLong(length);
        out.writeLong(position);
    }

    static DeltaSplit read(TableLayout layout, DataInput in) throws IOException {
        return new DeltaSplit(
                in.readLong(),
                layout,
                DataFile.read(in),
                in.readLong(),
                in.readLong(),
                in.readLong());
    }

    @Override
    public String toString() {
        return splitId();
    }
}
