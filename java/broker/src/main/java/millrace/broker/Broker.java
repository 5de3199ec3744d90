package millrace.broker;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real Kafka broker, which is its own controller. */
public final class Broker extends Server {
    // Records may have any timestamp, and none expires. Flink's sink asks for transactions of an
    // hour. A killed broker cannot come back until its old session has timed out.
    private static final String SETTINGS =
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s:%2$s,CONTROLLER://%1$s:%3$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%1$s:%3$s
            log.dirs=data
            log.retention.ms=-1
            log.segment.delete.delay.ms=1000
            log.message.timestamp.after.max.ms=9223372036854775807
            log.cleaner.dedupe.buffer.size=4194304
            transaction.max.timeout.ms=3600000
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            group.initial.rebalance.delay.ms=0
            broker.heartbeat.interval.ms=1000
            broker.session.timeout.ms=5000
            metadata.max.idle.interval.ms=0
            num.network.threads=2
            num.io.threads=2
            """;

    private final int port;

    /** Starts a broker from the folder {@code jars}, in a new folder within {@code parent}. */
    public Broker(Path jars, Path parent, Size size) throws IOException, InterruptedException {
        super("kafka", BrokerMain.class, jars, parent, size);
        try (ServerSocket clients = freePort();
                ServerSocket controller = freePort()) {
            port = clients.getLocalPort();
            Files.writeString(
                    directory.resolve(SETTINGS_FILE),
                    SETTINGS.formatted(HOST, port, controller.getLocalPort()));
        }
        start();
    }

    @Override
    public String address() {
        return HOST + ":" + port;
    }

    /** Kafka opens this port last of all. */
    @Override
    boolean isReady() {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(HOST, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
