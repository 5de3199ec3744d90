package millrace.tests.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import millrace.tests.formats.SchemaRegistry;
import millrace.tests.harness.Await;
import millrace.tests.harness.Ports;

/**
 * A real registry, Apicurio's, by its Confluent-compatible API. It runs in memory, in a process of
 * its own on the loopback interface. {@code ./millrace test long} fetches it.
 */
final class ApicurioRegistry implements SchemaRegistry {
    private static final String HOST = "127.0.0.1";

    private final int port;
    private final Process process;

    ApicurioRegistry(Path log) throws Exception {
        port = Ports.free(1)[0];
        process =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx384m",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Dquarkus.http.host=" + HOST,
                                "-Dquarkus.http.port=" + port,
                                "-jar",
                                runner().toString())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        Await.until(
                "the registry's start",
                () -> !process.isAlive() || Files.readString(log).contains("Listening on"));
        if (!process.isAlive()) {
            throw new IOException("The registry did not start:\n" + Files.readString(log));
        }
    }

    private static Path runner() throws IOException {
        try (var jars = Files.newDirectoryStream(Kafka.JARS.resolveSibling("registry"), "*.jar")) {
            return jars.iterator().next();
        }
    }

    @Override
    public String url() {
        return "http://" + HOST + ":" + port + "/apis/ccompat/v6";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
