package millrace.delta.table;

import java.util.List;

/** What one version changed. Files that it only rearranged, as a compaction does, are left out. */
public final class Commit {
    public final long version;

    /** Null unless the commit sets the table's metadata. */
    public final TableLayout layout;

    public final List<DataFile> added;

    /** Whether it deletes or updates rows. */
    public final boolean removesData;

    public Commit(long version, TableLayout layout, List<DataFile> added, boolean removesData) {
        this.version = version;
        this.layout = layout;
        this.added = added;
        this.removesData = removesData;
    }
}
