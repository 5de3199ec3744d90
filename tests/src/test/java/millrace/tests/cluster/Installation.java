package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import millrace.tests.harness.Await;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Ports;
import millrace.tests.harness.Session;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * A private copy of the Flink distribution with Millrace's jar in lib/, and the processes started
 * from its scripts. No option or flag mentions Millrace. Closing it ends those processes.
 */
final class Installation implements AutoCloseable {
    static final long REST_CACHE_MILLIS = 200;

    private final Path home;
    private final int restPort;
    private final List<Program> programs = new ArrayList<>();
    private final List<Program> killed = new ArrayList<>();
    private int started;

    Installation(Path home) throws IOException {
        this(home, Map.of());
    }

    Installation(Path home, Map<String, String> options) throws IOException {
        this.home = home;
        Path stock = Path.of(System.getProperty("flink.home")).toRealPath();
        for (String folder : List.of("bin", "conf", "lib", "opt")) {
            copyFolder(stock.resolve(folder), home.resolve(folder));
        }
        for (String folder : List.of("log", "plugins", "tmp")) {
            Files.createDirectory(home.resolve(folder));
        }
        if (Engine.MILLRACE.isNative()) {
            Files.copy(
                    Path.of(System.getProperty("millrace.jar")), home.resolve("lib/millrace.jar"));
        }
        int[] ports = Ports.free(2);
        restPort = ports[0];
        configure(ports[1], options);
    }

    Path home() {
        return home;
    }

    /** Its jobs go to this cluster, and are refused unless they run natively. */
    Session session(Engine engine, Map<String, String> options) {
        Map<String, String> all = new HashMap<>(options);
        all.put("execution.target", "remote");
        all.put("rest.address", "localhost");
        all.put("rest.port", String.valueOf(restPort));
        all.put("millrace.fallback", "fail");
        return new Session(engine, all);
    }

    /** Runs a client to its successful end, and returns what it printed. */
    String run(String script, String... arguments) throws Exception {
        Program client = start(script, arguments);
        String output = client.awaitOutput();
        programs.remove(client);
        return output;
    }

    Program start(String script, String... arguments) throws IOException {
        return startThrough(List.of(), script, arguments);
    }

    /** The {@code wrapper} is a command that ends by becoming its further arguments. */
    Program startThrough(List<String> wrapper, String script, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.add(home.resolve("bin").resolve(script).toString());
        command.addAll(List.of(arguments));
        Path output = home.resolve("log").resolve(started++ + "-" + script + ".txt");
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(home.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("FLINK_.*|HADOOP_.*|CLASSPATH"));
        // Amazon's client would look for credentials and a region on the network.
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment()
                .put(
                        "JAVA_HOME",
                        System.getProperty("cluster.java", System.getProperty("java.home")));
        Program program = new Program(builder.start(), output);
        programs.add(program);
        program.process().getOutputStream().close();
        return program;
    }

    /** Runs the script in application mode. Each option is of the form key=value. */
    Program startApplication(Path script, List<String> options) throws Exception {
        return startApplicationThrough(List.of(), script, options);
    }

    Program startApplicationThrough(List<String> wrapper, Path script, List<String> options)
            throws Exception {
        Jars.ofClasses(home.resolve("usrlib/application.jar"), ScriptApplication.class.getName());
        List<String> arguments = new ArrayList<>(List.of("start-foreground"));
        options.forEach(option -> arguments.add("-D" + option));
        arguments.addAll(
                List.of("--job-classname", ScriptApplication.class.getName(), script.toString()));
        return startThrough(wrapper, "standalone-job.sh", arguments.toArray(String[]::new));
    }

    /** Of the cluster's only job. */
    void awaitRestore() throws Exception {
        String job = "/jobs/" + rest("/jobs").at("/jobs/0/id").asText();
        await("a restore", () -> rest(job + "/checkpoints").at("/counts/restored").asInt() > 0);
    }

    /** As {@code kill -9}. */
    void kill(Program program) throws InterruptedException {
        killed.add(program);
        program.process().destroyForcibly().waitFor();
    }

    /** Fails at once if a process has ended by itself, so it is for servers alone. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Await.until(
                what + " (the logs are in " + home + ")",
                () -> {
                    assertThat(programs)
                            .filteredOn(it -> !it.process().isAlive() && !killed.contains(it))
                            .as("processes that have ended")
                            .isEmpty();
                    return condition.call();
                });
    }

    void awaitSlots(int count) throws Exception {
        await(count + " slots", () -> rest("/overview").path("slots-total").asInt() >= count);
    }

    /** Two connectors may bring the same library. */
    void addJars(String folder, List<Path> jars) throws IOException {
        Path target = Files.createDirectories(home.resolve(folder));
        for (Path jar : jars) {
            Files.copy(jar, target.resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** An answer of the REST API, or a missing node while there is none. */
    JsonNode rest(String path) {
        ObjectMapper json = new ObjectMapper();
        URI uri = URI.create("http://localhost:" + restPort + path);
        try (var in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return json.readTree(in);
        } catch (IOException e) {
            return json.missingNode();
        }
    }

    @Override
    public void close() throws Exception {
        for (Program program : programs) {
            program.process().descendants().forEach(ProcessHandle::destroyForcibly);
            kill(program);
        }
    }

    private void configure(int rpcPort, Map<String, String> options) throws IOException {
        Configuration configuration =
                GlobalConfiguration.loadConfiguration(home.resolve("conf").toString());
        configuration.set(
                CoreOptions.FLINK_JVM_OPTIONS,
                configuration.get(CoreOptions.FLINK_JVM_OPTIONS) + " -XX:TieredStopAtLevel=1");
        // So that soft references hide no garbage from a test.
        configuration.set(
                CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS, "-XX:SoftRefLRUPolicyMSPerMB=0");
        for (String address :
                List.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")) {
            configuration.setString(address, "localhost");
        }
        Map.of(
                        "rest.port",
                        restPort,
                        "jobmanager.rpc.port",
                        rpcPort,
                        "io.tmp.dirs",
                        home.resolve("tmp"),
                        "web.tmpdir",
                        home.resolve("tmp"),
                        "env.pid.dir",
                        home.resolve("tmp"),
                        "execution.checkpointing.dir",
                        home.resolve("checkpoints").toUri(),
                        "taskmanager.numberOfTaskSlots",
                        2,
                        "parallelism.default",
                        2,
                        "heartbeat.interval",
                        "1 s",
                        "cluster.registration.error-delay",
                        "500 ms")
                .forEach((key, value) -> configuration.setString(key, value.toString()));
        configuration.setString("web.refresh-interval", REST_CACHE_MILLIS + " ms");
        options.forEach(configuration::setString);
        Files.write(
                home.resolve("conf/config.yaml"),
                ConfigurationUtils.convertConfigToWritableLines(configuration, true));
    }

    /** The large jars are linked. Scripts are copied, since they find their home by their path. */
    private static void copyFolder(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(file.getFileName());
                if (file.toString().endsWith(".jar")) {
                    Files.createSymbolicLink(copy, file);
                } else {
                    Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
    }
}
