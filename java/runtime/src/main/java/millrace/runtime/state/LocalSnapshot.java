package millrace.runtime.state;

import java.io.IOException;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;

/**
 * A TaskManager's copy of a full snapshot. A store cannot start again after reading a part of one,
 * so the copy has to be known good before it is chosen.
 */
final class LocalSnapshot extends KeyGroupsStateHandle {
    private static final long serialVersionUID = 1L;

    private final Fingerprint fingerprint;

    LocalSnapshot(KeyGroupRangeOffsets offsets, StreamStateHandle file) throws IOException {
        super(offsets, file);
        fingerprint = Fingerprint.of(file.openInputStream());
    }

    LocalSnapshot verified() throws IOException {
        if (!fingerprint.matches(Fingerprint.of(openInputStream()))) {
            throw new IOException(getDelegateStateHandle() + " is corrupt.");
        }
        return this;
    }
}
