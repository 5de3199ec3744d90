package millrace.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.runtime.state.KeyGroupRange;

/**
 * A reference to a C++ RocksTier (native/rocks/rocks_tier.h), whose folder is deleted when the last
 * reference is gone.
 */
final class RocksTier implements Closeable {
    private long handle;

    /**
     * Opens the checkpoint in the folder, or starts empty if there is no such folder. The options
     * are in RocksDB's own form.
     */
    RocksTier(Path folder, String databaseOptions, String tableOptions, SlotMemory memory)
            throws IOException {
        handle =
                open(
                        bytesOf(folder),
                        databaseOptions.getBytes(UTF_8),
                        tableOptions.getBytes(UTF_8),
                        memory.forRocksDb());
    }

    long handle() {
        return handle;
    }

    /** Makes the folder, whose parent exists. */
    void checkpoint(Path folder) throws IOException {
        checkpoint(handle, bytesOf(folder));
    }

    void keep(KeyGroupRange range) throws IOException {
        keepKeyGroups(handle, range.getStartKeyGroup(), range.getEndKeyGroup());
    }

    @Override
    public void close() {
        free(handle);
        handle = 0;
    }

    private static byte[] bytesOf(Path folder) {
        return folder.toAbsolutePath().toString().getBytes(UTF_8);
    }

    static native long newMemory(long budget);

    static native void freeMemory(long memory);

    private static native long open(
            byte[] folder, byte[] databaseOptions, byte[] tableOptions, long memory)
            throws IOException;

    private static native void checkpoint(long tier, byte[] folder) throws IOException;

    private static native void keepKeyGroups(long tier, int first, int last) throws IOException;

    private static native void free(long tier);
}
