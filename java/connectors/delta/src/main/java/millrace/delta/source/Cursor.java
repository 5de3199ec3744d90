package millrace.delta.source;

import java.io.Closeable;
import java.io.IOException;

/** Reads one split from its position on, for the fetcher's thread. */
interface Cursor extends Closeable {
    /** Makes the cursor of a split. */
    interface Opener {
        Cursor open(DeltaSplit split) throws IOException;
    }

    /** Null at the end. */
    Fetch next() throws IOException;
}
