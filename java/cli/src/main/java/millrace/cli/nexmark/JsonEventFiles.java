package millrace.cli.nexmark;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.FileUtils;

/**
 * Nexmark's events as JSON lines, written by Flink's own format and kept for later runs.
 *
 * <p>There is one file per reader. Flink makes one split of a local file, so each reader gets its
 * events in the order of their times, and none is late.
 */
public final class JsonEventFiles {
    private static final int SAMPLE_EVENTS = 1000;

    private final JsonRowDataSerializationSchema format;

    public JsonEventFiles(RowType eventType) throws Exception {
        format =
                new JsonRowDataSerializationSchema(
                        eventType,
                        TimestampFormat.SQL,
                        JsonFormatOptions.MapNullKeyMode.FAIL,
                        "null",
                        false,
                        false);
        format.open(null);
    }

    /** The folder below {@code cache} that holds the first {@code events} events. */
    public Path provide(Path cache, long events, Consumer<String> progress) throws IOException {
        Path folder = cache.resolve(events + "-" + fingerprint());
        if (Files.isDirectory(folder)) {
            return folder;
        }
        progress.accept("Writing " + events + " events to " + folder);
        Path partial = Files.createTempDirectory(Files.createDirectories(cache), "partial");
        try {
            for (int reader = 0; reader < EventGenerator.READERS; reader++) {
                Path file = partial.resolve("events-" + reader + ".json");
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                    write(reader, events, out);
                }
            }
            // Fails if another run was quicker, and then its files serve.
            if (!partial.toFile().renameTo(folder.toFile()) && !Files.isDirectory(folder)) {
                throw new IOException("Cannot create " + folder);
            }
        } finally {
            FileUtils.deleteDirectory(partial.toFile());
        }
        return folder;
    }

    /** Changes with the generator, so that files from another version are never used. */
    private String fingerprint() throws IOException {
        CRC32 checksum = new CRC32();
        write(0, SAMPLE_EVENTS, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
        return Long.toHexString(checksum.getValue());
    }

    private void write(int reader, long events, OutputStream out) throws IOException {
        EventGenerator generator = new EventGenerator();
        long number = EventGenerator.first(reader);
        while (number < events) {
            out.write(format.serialize(generator.event(number)));
            out.write('\n');
            number = EventGenerator.next(number, EventGenerator.READERS);
        }
    }
}
