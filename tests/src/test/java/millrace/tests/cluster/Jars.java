package millrace.tests.cluster;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import millrace.tests.kafka.Kafka;
import org.apache.commons.lang3.ArrayUtils;

/** The jars that users add to Flink, and the jars that they build. */
final class Jars {
    private Jars() {}

    /** Kafka's connector and the formats, each beside its libraries. */
    static List<Path> plain() throws IOException {
        List<Path> jars = new ArrayList<>(list(Kafka.JARS.resolve("plain")));
        jars.addAll(list(Kafka.JARS.resolve("confluent")));
        return jars;
    }

    /** Flink's SQL bundles for Kafka and Avro, which hold their libraries under other names. */
    static List<Path> shaded() throws IOException {
        return list(Kafka.JARS.resolve("shaded"));
    }

    /** One folder of build/lake. */
    static List<Path> lake(String folder) throws IOException {
        return list(Path.of(System.getProperty("lake.home"), folder));
    }

    /** Packs the tests' classes whose names start with {@code prefix}. */
    static Path ofClasses(Path jar, String prefix) throws IOException, URISyntaxException {
        Path root = Path.of(Jars.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Map<String, byte[]> entries = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = root.relativize(file).toString();
                if (name.startsWith(prefix.replace('.', '/'))) {
                    entries.put(name, Files.readAllBytes(file));
                }
            }
        }
        return write(jar, entries);
    }

    /** Makes a class of {@link #ofClasses} known to Java's service loader. */
    static Path ofService(Path jar, Class<?> service, Class<?> provider) throws IOException {
        byte[] line = provider.getName().getBytes(StandardCharsets.UTF_8);
        return write(jar, Map.of("META-INF/services/" + service.getName(), line));
    }

    /** Joins jars as a job's build does. */
    static Path merged(Path jar, List<Path> parts) throws IOException {
        Map<String, byte[]> entries = new TreeMap<>();
        for (Path part : parts) {
            try (ZipFile archive = new ZipFile(part.toFile())) {
                for (ZipEntry entry : Collections.list(archive.entries())) {
                    String name = entry.getName();
                    try (InputStream in = archive.getInputStream(entry)) {
                        if (name.matches("META-INF/services/.+")) {
                            byte[] lines = ArrayUtils.add(in.readAllBytes(), (byte) '\n');
                            entries.merge(name, lines, ArrayUtils::addAll);
                        } else if (!name.startsWith("META-INF/")) {
                            entries.putIfAbsent(name, in.readAllBytes());
                        }
                    }
                }
            }
        }
        return write(jar, entries);
    }

    static Path write(Path jar, Map<String, byte[]> entries) throws IOException {
        Files.createDirectories(jar.getParent());
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
