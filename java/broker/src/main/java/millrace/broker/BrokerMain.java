package millrace.broker;

import java.io.PrintStream;

/**
 * The broker's process. One JVM formats the storage and then serves, which saves a start. Kafka is
 * called by name, so that those who start a broker need none of its jars.
 */
final class BrokerMain {
    private static final String CLUSTER_ID = "bWlsbHJhY2UtYnJva2VyIQ";

    private BrokerMain() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Parent.follow();
        String[] format = {"format", "--ignore-formatted", "-t", CLUSTER_ID, "-c", arguments[0]};
        Class.forName("kafka.tools.StorageTool")
                .getMethod("execute", String[].class, PrintStream.class)
                .invoke(null, format, System.out);
        Class.forName("kafka.Kafka")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    }
}
