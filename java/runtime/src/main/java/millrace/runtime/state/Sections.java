package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;

/** The sections of one snapshot (docs/checkpoint-format.md), wherever they are. */
interface Sections {
    /**
     * A stream that starts with the key group's section, and need not end with it. It is not
     * closed. Each key group is asked for once, in ascending order, and read to its section's end.
     */
    InputStream open(int keyGroup) throws IOException;
}
