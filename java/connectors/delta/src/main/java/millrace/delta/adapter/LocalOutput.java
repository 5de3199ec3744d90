package millrace.delta.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A local file. A hard link publishes it only if it is absent, which a rename cannot do. */
final class LocalOutput implements OutputFile {
    /** See {@link LocalInput}. */
    private static final int LONGEST_WRITE = 256 << 10;

    private static final int SYNCS_AT_ONCE = 32;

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

    /** Many at once, which the file system serves with one write of its journal. */
    static void sync(List<Path> files) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(SYNCS_AT_ONCE);
        try {
            List<Future<Path>> syncs = new ArrayList<>();
            files.forEach(file -> syncs.add(threads.submit(() -> synced(file))));
            for (Future<Path> sync : syncs) {
                sync.get();
            }
        } catch (ExecutionException e) {
            throw new IOException("A new file did not reach the disk.", e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            threads.shutdownNow();
        }
    }

    private static Path synced(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
        return file;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public PositionOutputStream create(boolean atomically) throws IOException {
        if (!atomically) {
            return new NewFile(file);
        }
        Path draft = newDraft();
        return new NewFile(draft) {
            @Override
            public void close() throws IOException {
                try {
                    super.close();
                    Files.createLink(file, synced(draft));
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
            try (OutputStream out = new NewFile(draft)) {
                while (lines.hasNext()) {
                    out.write((lines.next() + "\n").getBytes(UTF_8));
                }
            }
            if (overwrite) {
                deleteHadoopsChecksum(file);
                Files.move(synced(draft), file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(file, synced(draft));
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

    private static class NewFile extends PositionOutputStream {
        private final OutputStream out;

        private long position;

        NewFile(Path file) throws IOException {
            createFolder(file.getParent());
            out =
                    new BufferedOutputStream(
                            Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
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
            out.close();
        }
    }
}
