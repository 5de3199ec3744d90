package org.apache.fluss.server.zk;

import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.server.utils.FatalErrorHandler;

/** Takes the place of Fluss's class of this name, whose ZooKeeper listens on every interface. */
public final class ZooKeeperTestUtils {
    private static final String HOST = "127.0.0.1";
    private static final int ANY = -1;

    private ZooKeeperTestUtils() {}

    public static TestingServer createAndStartZookeeperTestingServer() throws Exception {
        Map<String, Object> settings =
                Map.of("clientPortAddress", HOST, "maxSessionTimeout", "60000");
        return new TestingServer(
                new InstanceSpec(null, ANY, ANY, ANY, true, ANY, ANY, ANY, settings, HOST), true);
    }

    public static ZooKeeperClient createZooKeeperClient(String address, FatalErrorHandler errors) {
        return ZooKeeperUtils.startZookeeperClient(
                Configuration.fromMap(Map.of("zookeeper.address", address)), errors);
    }
}
