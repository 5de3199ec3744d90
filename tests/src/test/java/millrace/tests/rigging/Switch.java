package millrace.tests.rigging;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What a test tells the processes of its cluster to do, as files in a folder that they share. */
public enum Switch {
    /** The next upload of a task's state never ends. */
    STALL_UPLOAD,
    /** The next task that reads its state never gets it. */
    STALL_RESTORE,
    FAIL_STORAGE,
    /** The function does. */
    SLOW_DOWN,
    SLOW_SINK,
    THROW;

    public void turnOn(Path folder) throws IOException {
        Files.writeString(folder.resolve(name()), "");
    }

    public void turnOff(Path folder) throws IOException {
        for (File file : folder.toFile().listFiles((parent, name) -> name.startsWith(name()))) {
            Files.deleteIfExists(file.toPath());
        }
    }

    /** The process that has taken it. */
    public Optional<Long> taker(Path folder) {
        return Arrays.stream(folder.toFile().list((parent, name) -> name.startsWith(name() + ".")))
                .map(name -> Long.valueOf(name.substring(name().length() + 1)))
                .findAny();
    }

    boolean isOn(Path folder) {
        return folder.resolve(name()).toFile().exists();
    }

    /** True for one caller only. */
    boolean take(Path folder) {
        File taken = folder.resolve(name() + "." + ProcessHandle.current().pid()).toFile();
        return folder.resolve(name()).toFile().renameTo(taken);
    }
}
