package millrace.delta.adapter;

import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.hadoopio.HadoopFileIO;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.delta.table.DeltaException;
import millrace.delta.table.PercentEncoding;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop's file systems, but Java's own for local files. Hadoop's local one lets two writers commit
 * the same version, starts a process to set each file's permissions, and adds checksum files.
 */
class LocalAwareFileIO extends HadoopFileIO {
    private static final String LOCAL = "file:";

    private final Configuration hadoop;

    LocalAwareFileIO(Configuration hadoop) {
        super(hadoop);
        this.hadoop = hadoop;
    }

    /** The other methods get only paths that start with a result of this. */
    @Override
    public String resolvePath(String path) throws IOException {
        URI uri = new org.apache.hadoop.fs.Path(path).toUri();
        String scheme = uri.getScheme() == null ? hadoop.get("fs.defaultFS") : path;
        if (!scheme.startsWith(LOCAL)) {
            return super.resolvePath(path);
        }
        if (uri.getAuthority() != null) {
            throw new DeltaException("The path %s names a host. Start it with file:///.", path);
        }
        String absolute = uri.getPath().startsWith("/") ? "" : System.getProperty("user.dir") + "/";
        return new org.apache.hadoop.fs.Path(LOCAL + absolute + uri.getPath()).toString();
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
        if (!path.startsWith(LOCAL)) {
            return super.listFrom(path);
        }
        Path first = local(path);
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        List<FileStatus> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(first.getParent())) {
            Iterator<Path> later =
                    entries.filter(entry -> entry.compareTo(first) >= 0).sorted().iterator();
            while (later.hasNext()) {
                Path entry = later.next();
                status(folder + entry.getFileName(), entry).ifPresent(files::add);
            }
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException(folder);
        }
        return Utils.toCloseableIterator(files.iterator());
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return path.startsWith(LOCAL)
                ? status(path, local(path)).orElseThrow(() -> new FileNotFoundException(path))
                : super.getFileStatus(path);
    }

    @Override
    public boolean mkdirs(String path) throws IOException {
        if (!path.startsWith(LOCAL)) {
            return super.mkdirs(path);
        }
        LocalOutput.createFolder(local(path));
        return true;
    }

    @Override
    public boolean delete(String path) throws IOException {
        return path.startsWith(LOCAL) ? LocalOutput.delete(local(path)) : super.delete(path);
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        return path.startsWith(LOCAL)
                ? new LocalInput(path, local(path), size, hadoop)
                : super.newInputFile(path, size);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return path.startsWith(LOCAL)
                ? new LocalOutput(path, local(path))
                : super.newOutputFile(path);
    }

    /** Other file systems have done this when a stream is closed. */
    void sync(List<String> paths) throws IOException {
        LocalOutput.sync(
                paths.stream()
                        .filter(path -> path.startsWith(LOCAL))
                        .map(LocalAwareFileIO::local)
                        .collect(Collectors.toList()));
    }

    /** By way of a URI, names are UTF-8 whatever the JVM's locale. */
    private static Path local(String path) {
        String absolute = path.substring(LOCAL.length());
        return Path.of(URI.create("file://" + PercentEncoding.encode(absolute, "/")));
    }

    private static Optional<FileStatus> status(String path, Path file) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(
                    FileStatus.of(path, found.size(), found.lastModifiedTime().toMillis()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
