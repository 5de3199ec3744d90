package millrace;

import org.apache.flink.configuration.Configuration;

/** What the commands in the jar have in common. */
final class Arguments {
    private Arguments() {}

    /** The arguments from {@code first} on, each of the form key=value. */
    static Configuration options(String[] arguments, int first) {
        Configuration options = new Configuration();
        for (int i = first; i < arguments.length; i++) {
            String[] pair = arguments[i].split("=", 2);
            if (pair.length != 2) {
                exit(2, "'" + arguments[i] + "' is not of the form key=value.");
            }
            options.setString(pair[0], pair[1]);
        }
        return options;
    }

    static void exit(int status, String message) {
        System.err.println("millrace: " + message);
        System.exit(status);
    }
}
