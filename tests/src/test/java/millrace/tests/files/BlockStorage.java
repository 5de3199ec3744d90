package millrace.tests.files;

import java.io.IOException;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import millrace.tests.rigging.SchemeStorage;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * The file system {@code blocks:}. It is the local one, but it tells whether Flink's reader of
 * Parquet has opened a file. A file whose name ends in {@code .split} has blocks, as on HDFS.
 */
public final class BlockStorage extends SchemeStorage {
    private static final String SCHEME = "blocks";
    private static final int BLOCK_BYTES = 16 << 10;
    private static final Set<java.nio.file.Path> READ_BY_FLINK = ConcurrentHashMap.newKeySet();

    static String uriOf(java.nio.file.Path folder) {
        return SCHEME + "://" + folder.toAbsolutePath();
    }

    /** Whether Flink's reader has opened a file in the folder since the last call. */
    static boolean takeReadByFlink(java.nio.file.Path folder) {
        return READ_BY_FLINK.removeIf(file -> file.startsWith(folder));
    }

    public BlockStorage() {
        super(SCHEME);
    }

    @Override
    public FileSystem create(URI uri) {
        return new Local() {
            @Override
            public FSDataInputStream open(Path path) throws IOException {
                if (StackWalker.getInstance().walk(all -> all.anyMatch(BlockStorage::isOfFlink))) {
                    READ_BY_FLINK.add(java.nio.file.Path.of(path.getPath()));
                }
                return super.open(path);
            }

            @Override
            public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long size) {
                long block = file.getPath().getName().endsWith(".split") ? BLOCK_BYTES : size;
                return LongStream.iterate(0, offset -> offset < size, offset -> offset + block)
                        .mapToObj(offset -> new Block(offset, Math.min(block, size - offset)))
                        .toArray(BlockLocation[]::new);
            }
        };
    }

    private static boolean isOfFlink(StackWalker.StackFrame frame) {
        return frame.getClassName().endsWith(".ParquetVectorizedInputFormat");
    }

    private record Block(long getOffset, long getLength) implements BlockLocation {
        @Override
        public String[] getHosts() {
            return new String[0];
        }

        @Override
        public int compareTo(BlockLocation other) {
            return Long.compare(getOffset, other.getOffset());
        }
    }
}
