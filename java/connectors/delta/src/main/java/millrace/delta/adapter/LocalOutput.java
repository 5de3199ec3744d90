package millrace.delta.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** A local file. A hard link publishes it only if it is absent, which a rename cannot do. */
final class LocalOutput implements OutputFile {
    /** See {@link LocalInput}. */
    private static final int LONGEST_WRITE = 256 << 10;

    private final String path;
    private final Path file;

    LocalOutput(String path, Path file) {
        this.path = path;
        this.file = file;
    }

    /** Java 11's createDirectories fails for a link to a folder. */
    static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
    }

    static boolean delete(Path file) throws IOException {
        deleteHadoopsChecksum(file);
        return Files.deleteIfExists(file);
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public PositionOutputStream create(boolean atomically) throws IOException {
        if (!atomically) {
            return new ChannelStream(file);
        }
        Path draft = newDraft();
        return new ChannelStream(draft) {
            @Override
            public void close() throws IOException {
                try {
                    super.close();
                    Files.createLink(file, draft);
                } finally {
                    Files.deleteIfExists(draft);
                }
            }
        };
    }

    @Override
    public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
            throws IOException {
        Path draft = newDraft();
        try (lines) {
            try (OutputStream out = new ChannelStream(draft)) {
                while (lines.hasNext()) {
                    out.write((lines.next() + "\n").getBytes(UTF_8));
                }
            }
            if (overwrite) {
                deleteHadoopsChecksum(file);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(file, draft);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Path newDraft() {
        return file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    }

    /** A stale one would fail the readers that use Hadoop. */
    private static void deleteHadoopsChecksum(Path file) throws IOException {
        Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    }

    private static class ChannelStream extends PositionOutputStream {
        private final FileChannel channel;
        private final OutputStream out;

        private long position;

        ChannelStream(Path file) throws IOException {
            createFolder(file.getParent());
            channel =
                    FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            out = new BufferedOutputStream(Channels.newOutputStream(channel));
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int size) throws IOException {
            for (int done = 0; done < size; done += LONGEST_WRITE) {
                out.write(bytes, offset + done, Math.min(size - done, LONGEST_WRITE));
            }
            position += size;
        }

        @Override
        public void close() throws IOException {
            if (channel.isOpen()) {
                try (channel) {
                    out.flush();
                    channel.force(false);
                }
            }
        }
    }
}
