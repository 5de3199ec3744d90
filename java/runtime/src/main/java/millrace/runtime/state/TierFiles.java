package millrace.runtime.state;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UTFDataFormatException;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.util.FileUtils;

/**
 * The metadata file of an incremental checkpoint (docs/checkpoint-format.md). RocksDB checks a
 * block only when it reads it, which may be days after a restore, so this has a checksum of each
 * file.
 */
final class TierFiles {
    private static final int VERSION = 1;

    final SnapshotHeader header;
    final int maxParallelism;
    final SortedMap<String, Fingerprint> byName = new TreeMap<>();

    TierFiles(SnapshotHeader header, int maxParallelism) {
        this.header = header;
        this.maxParallelism = maxParallelism;
    }

    /** Whether a file of this name never changes, so that checkpoints can share it. */
    static boolean isImmutable(Path file) {
        return file.toString().endsWith(".sst");
    }

    static TierFiles read(IncrementalKeyedStateHandle handle) throws IOException {
        try (InputStream stream = handle.getMetaDataStateHandle().openInputStream()) {
            SnapshotHeader header = SnapshotHeader.read(stream);
            CRC32C checksum = new CRC32C();
            DataInputStream in = new DataInputStream(new CheckedInputStream(stream, checksum));
            int version = in.readInt();
            if (version != VERSION) {
                throw new IOException(
                        String.format(
                                "The checkpoint has version %d of the incremental format, and this"
                                        + " jar reads version %d. Use a newer Millrace.",
                                version, VERSION));
            }
            TierFiles files = new TierFiles(header, in.readInt());
            for (int count = in.readInt(); count > 0; count--) {
                files.byName.put(in.readUTF(), new Fingerprint(in.readLong(), in.readInt()));
            }
            if ((int) checksum.getValue() != in.readInt()) {
                throw new IOException("The checkpoint's list of files is corrupt.");
            }
            return files;
        } catch (EOFException | UTFDataFormatException e) {
            throw new IOException("The checkpoint's list of files is truncated or corrupt.", e);
        }
    }

    void write(OutputStream stream) throws IOException {
        header.write(stream);
        CRC32C checksum = new CRC32C();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
        out.writeInt(VERSION);
        out.writeInt(maxParallelism);
        out.writeInt(byName.size());
        for (Map.Entry<String, Fingerprint> file : byName.entrySet()) {
            out.writeUTF(file.getKey());
            out.writeLong(file.getValue().size);
            out.writeInt(file.getValue().checksum);
        }
        out.writeInt((int) checksum.getValue());
    }

    /** Throws unless the folder holds exactly these files. */
    void verify(Path folder) throws IOException {
        Map<String, Fingerprint> missing = new TreeMap<>(byName);
        for (Path file : FileUtils.listDirectory(folder)) {
            String name = file.getFileName().toString();
            Fingerprint expected = missing.remove(name);
            if (expected == null) {
                throw new IOException("The checkpoint is corrupt: it does not list " + name + ".");
            }
            Fingerprint actual = Fingerprint.of(file);
            if (actual.size < expected.size) {
                throw new IOException("The checkpoint's file " + name + " is truncated.");
            }
            if (!actual.matches(expected)) {
                throw new IOException("The checkpoint's file " + name + " is corrupt.");
            }
        }
        if (!missing.isEmpty()) {
            throw new IOException("The checkpoint lacks its files " + missing.keySet() + ".");
        }
    }
}
