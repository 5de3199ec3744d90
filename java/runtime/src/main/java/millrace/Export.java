package millrace;

import java.io.IOException;
import millrace.runtime.state.CheckpointExport;
import org.apache.flink.configuration.ConfigConstants;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginUtils;

/** {@code millrace export CHECKPOINT DIR}. It is in the jar, so Flink's lib/ is all it needs. */
public final class Export {
    private Export() {}

    public static void main(String[] arguments) {
        if (arguments.length < 2) {
            Arguments.exit(
                    2, "export takes a checkpoint, and the folder to write the savepoint to.");
        }
        try {
            useFileSystemsOfInstallation(Arguments.options(arguments, 2));
            CheckpointExport.Result result = CheckpointExport.run(arguments[0], arguments[1]);
            for (String operator : result.copiedOperators) {
                System.err.printf(
                        "millrace: %s ran on stock Flink. Its state was copied as it is, and"
                                + " restores only on the state backend that wrote it.%n",
                        operator);
            }
            System.out.println(result.savepoint);
        } catch (IOException e) {
            Arguments.exit(1, e.getMessage());
        }
        System.exit(0); // A file system's client may have left threads behind.
    }

    /** S3 and the like are plugins, whose credentials are in Flink's configuration. */
    private static void useFileSystemsOfInstallation(Configuration options) {
        String folder = System.getenv(ConfigConstants.ENV_FLINK_CONF_DIR);
        Configuration config =
                folder == null ? options : GlobalConfiguration.loadConfiguration(folder, options);
        FileSystem.initialize(config, PluginUtils.createPluginManagerFromRootFolder(config));
    }
}
