package millrace.delta.sink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import millrace.delta.table.DataFile;
import millrace.delta.table.StateSerializer;
import millrace.delta.table.StateText;
import millrace.delta.table.TableLayout;

/** The files that one writer has finished for one checkpoint. It is kept in state. */
public final class Written {
    public static final StateSerializer<Written> SERIALIZER =
            new StateSerializer<>() {
                @Override
                protected void write(Written written, DataOutput out) throws IOException {
                    StateText.write(out, written.writer);
                    out.writeLong(written.transaction);
                    written.layout.write(out);
                    out.writeInt(written.primaryKey.size());
                    for (String column : written.primaryKey) {
                        StateText.write(out, column);
                    }
                    out.writeInt(written.files.size());
                    for (DataFile file : written.files) {
                        file.write(out);
                    }
                }

                @Override
                protected Written read(DataInput in) throws IOException {
                    String writer = StateText.read(in);
                    long transaction = in.readLong();
                    TableLayout layout = TableLayout.read(in);
                    List<String> primaryKey = new ArrayList<>();
                    for (int left = in.readInt(); left > 0; left--) {
                        primaryKey.add(StateText.read(in));
                    }
                    List<DataFile> files = new ArrayList<>();
                    for (int left = in.readInt(); left > 0; left--) {
                        files.add(DataFile.read(in));
                    }
                    return new Written(writer, transaction, layout, primaryKey, files);
                }
            };

    /** Ends the name of a file of deleted keys. It is Parquet, but never a part of the table. */
    static final String DELETED_KEYS = ".deleted-keys";

    /** The application id and version of Delta's txn action. */
    final String writer;

    final long transaction;

    /** What the table was like for the writer. */
    final TableLayout layout;

    /** Empty for appended rows. */
    final List<String> primaryKey;

    /** With a key, a later file's rows and deleted keys override an earlier one's rows. */
    final List<DataFile> files;

    public Written(
            String writer,
            long transaction,
            TableLayout layout,
            List<String> primaryKey,
            List<DataFile> files) {
        this.writer = writer;
        this.transaction = transaction;
        this.layout = layout;
        this.primaryKey = primaryKey;
        this.files = files;
    }
}
