package millrace.cli.bench;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import millrace.cli.nexmark.Dice;

/**
 * A table as a count of its rows and a sum of their hashes, which no order changes. Thread-safe.
 */
final class Digest implements Serializable {
    private final LongAdder rows = new LongAdder();
    private final LongAdder hashes = new LongAdder();

    /** The visible files' lines, each with its folder, and the markers of committed partitions. */
    static Digest ofFiles(Path root) throws IOException {
        Digest digest = new Digest();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                long folder = combine(0, root.relativize(file.getParent()).toString().hashCode());
                String name = file.getFileName().toString();
                if (name.startsWith("_")) {
                    digest.add(combine(folder, name.hashCode()), 1);
                } else if (!name.startsWith(".")) {
                    try (Stream<String> lines = Files.lines(file)) {
                        lines.forEach(line -> digest.add(combine(folder, line.hashCode()), 1));
                    }
                }
            }
        }
        return digest;
    }

    /** Extends a row's hash by its next field. */
    static long combine(long hash, long field) {
        return Dice.mix(hash + 1) + Dice.mix(field ^ hash);
    }

    /** A negative count takes rows away. */
    void add(long hash, long count) {
        rows.add(count);
        hashes.add(hash * count);
    }

    /** Of both tables together. */
    Digest plus(Digest other) {
        Digest sum = new Digest();
        sum.rows.add(rows() + other.rows());
        sum.hashes.add(hashes.sum() + other.hashes.sum());
        return sum;
    }

    long rows() {
        return rows.sum();
    }

    @Override
    public String toString() {
        return String.format("%d rows, hash %016x", rows(), hashes.sum());
    }
}
