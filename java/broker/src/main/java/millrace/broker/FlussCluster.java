package millrace.broker;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/**
 * A real Fluss cluster in one process: ZooKeeper, the coordinator and one tablet server. A restart
 * cuts each log back to its high watermark as last noted on disk, which is every five seconds.
 */
public final class FlussCluster extends Server {
    private static final String SETTINGS =
            """
            zookeeper.address=%1$s:%2$s
            coordinator/bind.listeners=FLUSS://%1$s:%3$s
            tablet/bind.listeners=FLUSS://%1$s:%4$s
            tablet-server.id=0
            server.buffer.memory-size=64mb
            log.index.file-size=1mb
            netty.server.num-network-threads=1
            netty.server.num-worker-threads=4
            """;

    private final int port;

    /** Starts a cluster from the folder {@code jars}, in a new folder within {@code parent}. */
    public FlussCluster(Path jars, Path parent, Size size)
            throws IOException, InterruptedException {
        this(jars, parent, size, Map.of());
    }

    /** With further {@code options} of Fluss's servers. */
    public FlussCluster(Path jars, Path parent, Size size, Map<String, String> options)
            throws IOException, InterruptedException {
        super("fluss", FlussMain.class, jars, parent, size);
        Properties settings = new Properties();
        try (ServerSocket zooKeeper = freePort();
                ServerSocket coordinator = freePort();
                ServerSocket tablet = freePort()) {
            port = coordinator.getLocalPort();
            settings.load(
                    new StringReader(
                            SETTINGS.formatted(
                                    HOST, zooKeeper.getLocalPort(), port, tablet.getLocalPort())));
        }
        settings.put("data.dir", directory.resolve("data").toString());
        settings.put("remote.data.dir", directory.resolve("remote").toString());
        settings.putAll(options);
        try (Writer file = Files.newBufferedWriter(directory.resolve(SETTINGS_FILE))) {
            settings.store(file, null);
        }
        start();
    }

    @Override
    public String address() {
        return HOST + ":" + port;
    }

    /** Fluss opens its ports before it can take a table. */
    @Override
    boolean isReady() throws IOException {
        return Files.deleteIfExists(directory.resolve(FlussMain.READY_FILE));
    }
}
