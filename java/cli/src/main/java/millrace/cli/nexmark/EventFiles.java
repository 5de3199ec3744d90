package millrace.cli.nexmark;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.factories.BulkWriterFormatFactory;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.FileUtils;

/**
 * Generated rows as JSON lines or as Parquet, written by Flink's own format and kept for later
 * runs.
 *
 * <p>There is one file per reader. Flink makes one split of a local file, so each reader gets its
 * events in the order of their times, and none is late.
 */
public final class EventFiles {
    private static final int SAMPLE_EVENTS = 1000;

    private final String format;
    private final DataType type;
    private final Supplier<Generator> generators;
    private final SerializationSchema<RowData> json;

    /** The {@code format} is {@code json} or {@code parquet}. */
    public EventFiles(String format, DataType type, Supplier<Generator> generators)
            throws Exception {
        this.format = format;
        this.type = type;
        this.generators = generators;
        json =
                FactoryUtil.discoverFactory(
                                getClass().getClassLoader(),
                                SerializationFormatFactory.class,
                                "json")
                        .createEncodingFormat(null, new Configuration())
                        .createRuntimeEncoder(null, type);
        json.open(null);
    }

    /** The folder below {@code cache} that holds the first {@code events} rows. */
    public Path provide(Path cache, long events, Consumer<String> progress) throws IOException {
        Path folder = cache.resolve(events + "-" + fingerprint());
        if (Files.isDirectory(folder)) {
            readThrough(folder);
            return folder;
        }
        progress.accept("Writing " + events + " events to " + folder);
        Path partial = Files.createTempDirectory(Files.createDirectories(cache), "partial");
        try {
            for (int reader = 0; reader < EventGenerator.READERS; reader++) {
                write(reader, events, partial.resolve("events-" + reader + "." + format));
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

    /** Or the engine that goes first would pay for bringing the files into the page cache. */
    private static void readThrough(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }

    /**
     * Changes with the generator, so that files from another version are never used. Flink shifts
     * the timestamps in Parquet by the JVM's zone.
     */
    private String fingerprint() {
        CRC32 checksum = new CRC32();
        Generator generator = generators.get();
        for (long number = 0; number < SAMPLE_EVENTS; number++) {
            checksum.update(json.serialize(generator.event(number)));
        }
        int zone = format.equals("json") ? 0 : ZoneId.systemDefault().hashCode();
        return format + "-" + Long.toHexString(checksum.getValue() + zone);
    }

    private void write(int reader, long events, Path file) throws IOException {
        try (FSDataOutputStream out = new LocalDataOutputStream(file.toFile())) {
            BulkWriter<RowData> writer = format.equals("json") ? new Lines(out) : bulkWriter(out);
            Generator generator = generators.get();
            long number = EventGenerator.first(reader);
            while (number < events) {
                writer.addElement(generator.event(number));
                number = EventGenerator.next(number, EventGenerator.READERS);
            }
            writer.finish();
        }
    }

    private BulkWriter<RowData> bulkWriter(FSDataOutputStream out) throws IOException {
        return FactoryUtil.discoverFactory(
                        getClass().getClassLoader(), BulkWriterFormatFactory.class, format)
                .createEncodingFormat(null, new Configuration())
                .createRuntimeEncoder(null, type)
                .create(out);
    }

    private final class Lines implements BulkWriter<RowData> {
        private final OutputStream out;

        Lines(OutputStream file) {
            out = new BufferedOutputStream(file);
        }

        @Override
        public void addElement(RowData row) throws IOException {
            out.write(json.serialize(row));
            out.write('\n');
        }

        @Override
        public void flush() throws IOException {
            out.flush();
        }

        @Override
        public void finish() throws IOException {
            flush();
        }
    }
}
