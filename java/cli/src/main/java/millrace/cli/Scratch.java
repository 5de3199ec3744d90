package millrace.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/**
 * A command's temporary folder. Flink unpacks its planner there, and does not clear it all away.
 */
public final class Scratch {
    private final Path folder = Files.createTempDirectory("millrace-run");

    public Scratch() throws IOException {
        System.setProperty("java.io.tmpdir", folder.toString());
    }

    public Path folder() {
        return folder;
    }

    /** Also when the user interrupts the command. */
    public void deleteAtExit(Runnable first) {
        Runnable both =
                () -> {
                    first.run();
                    FileUtils.deleteDirectoryQuietly(folder.toFile());
                };
        Runtime.getRuntime().addShutdownHook(new Thread(both));
    }
}
