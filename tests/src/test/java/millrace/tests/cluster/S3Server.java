package millrace.tests.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Await;
import millrace.tests.harness.Ports;

/** SeaweedFS on localhost, with one bucket. The property {@code s3.home} says where it is. */
final class S3Server implements AutoCloseable {
    static final Path HOME = Path.of(System.getProperty("s3.home", "../build/s3"));
    static final String BUCKET = "millrace";

    private static final String KEY = "local-test-key";
    private static final String IDENTITIES =
            """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%1$s", "secretKey": "%1$s"}]}]}"""
                    .formatted(KEY);
    private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");

    private final int[] ports = Ports.free(2 * SERVICES.size());
    private final Process process;

    S3Server(Path directory) throws IOException {
        Files.createDirectories(directory);
        List<String> command =
                new ArrayList<>(
                        List.of(
                                weed(),
                                "server",
                                "-ip=127.0.0.1",
                                "-ip.bind=127.0.0.1",
                                "-dir=" + directory,
                                "-master.telemetry=false",
                                "-master.volumeSizeLimitMB=64",
                                "-volume.max=100",
                                "-filer.localSocket=" + directory.resolve("filer.sock"),
                                "-s3",
                                "-s3.localSocket=" + directory.resolve("s3.sock"),
                                "-s3.port.iceberg=0",
                                "-s3.config="
                                        + Files.writeString(
                                                directory.resolve("s3.json"), IDENTITIES)));
        for (int i = 0; i < SERVICES.size(); i++) {
            command.add("-%s.port=%d".formatted(SERVICES.get(i), ports[2 * i]));
            command.add("-%s.port.grpc=%d".formatted(SERVICES.get(i), ports[2 * i + 1]));
        }
        process =
                new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(directory.resolve("log.txt").toFile())
                        .start();
    }

    void createBucket() throws Exception {
        Await.until(
                "the bucket",
                () -> shell("s3.bucket.create -name " + BUCKET).contains("bucket " + BUCKET));
    }

    /** For Flink's configuration. */
    Map<String, String> options() {
        return Map.of(
                "s3.endpoint",
                "http://127.0.0.1:" + ports[2 * SERVICES.indexOf("s3")],
                "s3.path.style.access",
                "true",
                "s3.access-key",
                KEY,
                "s3.secret-key",
                KEY);
    }

    /** The names of all that lies under a folder of the bucket. */
    String tree(String folder) throws IOException {
        return shell("fs.tree /buckets/" + BUCKET + "/" + folder);
    }

    private String shell(String command) throws IOException {
        String master = "-master=127.0.0.1:%d.%d".formatted(ports[0], ports[1]);
        Process shell =
                new ProcessBuilder(weed(), "shell", master).redirectErrorStream(true).start();
        try (var input = shell.outputWriter()) {
            input.write(command + "\n");
        }
        return new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private static String weed() {
        return HOME.resolve("server/bin/weed").toAbsolutePath().toString();
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
