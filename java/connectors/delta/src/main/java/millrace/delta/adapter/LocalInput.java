package millrace.delta.adapter;

import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.defaults.engine.hadoopio.HadoopInputFile;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** A local file. For any other superclass, Kernel parses Hadoop's defaults anew for each file. */
final class LocalInput extends HadoopInputFile {
    /** Java copies each read through a direct buffer of its size, which the thread then keeps. */
    private static final int LONGEST_READ = 256 << 10;

    private final String path;
    private final Path file;
    private final Configuration hadoop;

    LocalInput(String path, Path file, long size, Configuration hadoop) {
        super(null, null, size);
        this.path = path;
        this.file = file;
        this.hadoop = hadoop;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Configuration configuration() {
        return hadoop;
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
        try {
            return new ChannelStream(FileChannel.open(file));
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException("The file " + path + " does not exist.");
        }
    }

    private final class ChannelStream extends SeekableInputStream {
        private final FileChannel channel;

        private long position;

        ChannelStream(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void seek(long to) {
            position = to;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] to, int offset, int size) throws IOException {
            ByteBuffer target = ByteBuffer.wrap(to, offset, Math.min(size, LONGEST_READ));
            int count = channel.read(target, position);
            position += Math.max(count, 0);
            return count;
        }

        @Override
        public void readFully(byte[] to, int offset, int size) throws IOException {
            if (readNBytes(to, offset, size) < size) {
                throw new EOFException("The file " + path + " ends too early.");
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
