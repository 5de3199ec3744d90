package millrace.delta.source;

import java.io.Serializable;
import java.util.Locale;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableVersion;

/** Which versions of a table a source reads, and how. */
public final class ScanOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The values of scan.mode. */
    public enum Mode {
        SNAPSHOT,
        STREAM,
        NEW_COMMITS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Mode mode;

    /** Of the snapshot. At most one is set; without any, it is the latest. */
    public Long version;

    public Long epochMillis;

    public long pollMillis;
    public long splitBytes;
    public boolean skipsChangeCommits;

    public boolean travels() {
        return version != null || epochMillis != null;
    }

    TableVersion snapshot(DeltaTable table) {
        if (version != null) {
            return table.at(version);
        }
        return epochMillis != null ? table.asOf(epochMillis) : table.latest();
    }
}
