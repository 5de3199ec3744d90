package millrace.broker;

import java.io.File;
import java.io.Reader;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * A Fluss cluster's process. A setting whose key starts with a role and a slash is for that server
 * alone. Fluss is called by name, so that those who start a cluster need none of its jars.
 */
final class FlussMain {
    /** Appears in the working directory once the cluster can take a table. */
    static final String READY_FILE = "ready";

    private static final String ZOOKEEPER =
            "org.apache.fluss.shaded.zookeeper3.org.apache.zookeeper.server.";
    private static final int TICK_MILLIS = 3000;

    private FlussMain() {}

    public static void main(String[] arguments) {
        Parent.follow();
        try {
            Properties settings = new Properties();
            try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
                settings.load(file);
            }
            startZooKeeper(settings.getProperty("zookeeper.address").split(":"));
            Object coordinator = start("coordinator", "CoordinatorServer", settings);
            start("tablet", "TabletServer", settings);
            Object servers = call(coordinator, "getMetadataCache");
            while (((Collection<?>) call(servers, "getAliveTabletServerInfos")).isEmpty()) {
                Thread.sleep(20);
            }
            Files.createFile(Path.of(READY_FILE));
            Thread.currentThread().join();
        } catch (Exception | LinkageError e) {
            // The threads of a server that did start would keep the process alive.
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private static void startZooKeeper(String[] address) throws ReflectiveOperationException {
        System.setProperty("zookeeper.forceSync", "no");
        File folder = new File("zookeeper");
        Class<?> type = Class.forName(ZOOKEEPER + "ZooKeeperServer");
        Object server =
                type.getConstructor(File.class, File.class, int.class)
                        .newInstance(folder, folder, TICK_MILLIS);
        Class<?> factory = Class.forName(ZOOKEEPER + "ServerCnxnFactory");
        InetSocketAddress port = new InetSocketAddress(address[0], Integer.parseInt(address[1]));
        Object listener =
                factory.getMethod("createFactory", InetSocketAddress.class, int.class)
                        .invoke(null, port, 0);
        factory.getMethod("startup", type).invoke(listener, server);

        // After a restart, the servers could not register until their old sessions had timed out.
        Object sessions = call(call(server, "getZKDatabase"), "getSessions");
        for (Object session : List.copyOf((Collection<?>) sessions)) {
            type.getMethod("closeSession", long.class).invoke(server, session);
        }
    }

    private static Object start(String role, String className, Properties settings)
            throws ReflectiveOperationException {
        Map<String, String> own = new HashMap<>();
        for (String key : settings.stringPropertyNames()) {
            own.put(key.replace(role + "/", ""), settings.getProperty(key));
        }
        Class<?> configuration = Class.forName("org.apache.fluss.config.Configuration");
        Object server =
                Class.forName("org.apache.fluss.server." + role + "." + className)
                        .getConstructor(configuration)
                        .newInstance(
                                configuration.getMethod("fromMap", Map.class).invoke(null, own));
        call(server, "start");
        return server;
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
