package millrace.runtime.state;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyedBackendSerializationProxy;

/**
 * What precedes the sections of a snapshot: the marker, and all that turning them into a canonical
 * savepoint takes. That then needs no plan, and none of the job's classes.
 */
final class SnapshotHeader {
    private static final int COMPRESSION_FLAG = 4;

    /** As native/mirror/manifest.h writes it. */
    final byte[] manifest;

    /** The start of the canonical file: the serializers of the key and of each state. */
    final byte[] flinkHeader;

    private SnapshotHeader(byte[] manifest, byte[] flinkHeader) {
        this.manifest = manifest;
        this.flinkHeader = flinkHeader;
    }

    static SnapshotHeader of(
            byte[] manifest, StateTypes types, List<FlinkState> states, boolean compression)
            throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(4096);
        new KeyedBackendSerializationProxy<>(
                        types.key,
                        states.stream()
                                .map(state -> state.metaInfo(state.hasTtl))
                                .collect(Collectors.toList()),
                        compression)
                .write(out);
        return new SnapshotHeader(manifest, out.getCopyOfBuffer());
    }

    static SnapshotHeader read(InputStream stream) throws IOException {
        if (!SnapshotMarker.read(stream)) {
            throw new IOException("The snapshot was written by stock Flink.");
        }
        DataInputStream in = new DataInputStream(stream);
        try {
            SnapshotHeader header = new SnapshotHeader(readPart(in), readPart(in));
            if (in.readInt() != header.checksum()) {
                throw corrupt();
            }
            return header;
        } catch (EOFException e) {
            throw new IOException("The snapshot is truncated or corrupt within its header.");
        }
    }

    void write(OutputStream stream) throws IOException {
        SnapshotMarker.write(stream);
        DataOutputStream out = new DataOutputStream(stream);
        for (byte[] part : List.of(manifest, flinkHeader)) {
            out.writeInt(part.length);
            out.write(part);
        }
        out.writeInt(checksum());
    }

    /** Whether the canonical file's key groups are compressed. */
    boolean asksForCompression() {
        return flinkHeader[COMPRESSION_FLAG] != 0;
    }

    private static byte[] readPart(DataInputStream in) throws IOException {
        int size = in.readInt();
        if (size <= 0) {
            throw corrupt();
        }
        return in.readNBytes(size);
    }

    private int checksum() {
        CRC32C checksum = new CRC32C();
        checksum.update(manifest);
        checksum.update(flinkHeader);
        return (int) checksum.getValue();
    }

    private static IOException corrupt() {
        return new IOException("The snapshot is corrupt: its header's checksum does not match.");
    }
}
