package millrace.cli;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;

/** The kinds of change that the commands' own sinks take. */
public final class SinkChanges {
    private SinkChanges() {}

    /** Nearly all sinks with a key take upserts, which decides the plan before them. */
    public static ChangelogMode accepted(ChangelogMode requested, boolean keyed) {
        ChangelogMode.Builder mode = ChangelogMode.newBuilder();
        requested.getContainedKinds().stream()
                .filter(kind -> !keyed || kind != RowKind.UPDATE_BEFORE)
                .forEach(mode::addContainedKind);
        return mode.build();
    }
}
