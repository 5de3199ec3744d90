package millrace.cli.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.flink.util.InstantiationUtil;

/** Passes an object to another of the benchmark's JVMs, in a file that is whole once it exists. */
final class Handover {
    private Handover() {}

    static void put(Path file, Object object) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        Files.write(partial, InstantiationUtil.serializeObject(object));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static <T> T take(Path file) throws IOException, ClassNotFoundException {
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        return InstantiationUtil.deserializeObject(bytes, Handover.class.getClassLoader());
    }
}
