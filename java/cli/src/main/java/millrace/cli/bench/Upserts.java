package millrace.cli.bench;

import java.util.HashMap;
import java.util.Map;

/** Keeps the latest row of each key in a {@link Digest}. Not thread-safe. */
final class Upserts {
    private final Digest digest;
    private final Map<Long, Long> rowHashByKey = new HashMap<>();

    Upserts(Digest digest) {
        this.digest = digest;
    }

    void put(long keyHash, long rowHash) {
        delete(keyHash);
        rowHashByKey.put(keyHash, rowHash);
        digest.add(rowHash, 1);
    }

    void delete(long keyHash) {
        Long rowHash = rowHashByKey.remove(keyHash);
        if (rowHash != null) {
            digest.add(rowHash, -1);
        }
    }
}
