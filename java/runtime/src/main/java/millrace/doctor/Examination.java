package millrace.doctor;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.hook.Fitness;
import millrace.runtime.NativeLibrary;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.util.ExceptionUtils;

/**
 * Tries in this JVM what a TaskManager of the installation would do. Requires: the class path is
 * that installation's lib folder, with Millrace's jar added if the folder lacks it.
 */
public final class Examination {
    private final Path home;
    private final PrintStream out;
    private final Notes notes;

    public Examination(Path home, PrintStream out) {
        this.home = home;
        this.out = out;
        notes = new Notes(out);
    }

    /** As if the installation had these options too. Returns whether it found no problem. */
    public boolean run(Configuration options) {
        Optional<String> wrongFlink = Fitness.wrongFlink();
        if (wrongFlink.isPresent()) {
            notes.problem("Flink", "The jar does not fit: " + wrongFlink.get(), "Change either.");
        } else {
            notes.ok(
                    "Flink", EnvironmentInformation.getVersion() + " on Java " + Runtime.version());
        }
        examineJar();
        examineLibraries();
        if (wrongFlink.isEmpty()) {
            new SettingsCheck(notes).run(home.resolve("conf"), options);
        }
        File[] jars = home.resolve("lib").toFile().listFiles((in, name) -> name.endsWith(".jar"));
        List<String> names =
                Arrays.stream(jars).map(File::getName).sorted().collect(Collectors.toList());
        new ConnectorCheck(notes).run(names);
        out.println(notes.problems() == 0 ? "Ready." : "Problems: " + notes.problems() + ".");
        return notes.problems() == 0;
    }

    private void examineJar() {
        Optional<String> copies = Fitness.secondCopy();
        String location = getClass().getProtectionDomain().getCodeSource().getLocation().toString();
        Path jar = Path.of(URI.create(location));
        if (copies.isPresent()) {
            notes.problem("jar", "Millrace stands down: " + copies.get(), "Keep one.");
        } else if (home.resolve("lib").resolve(jar.getFileName()).toFile().isFile()) {
            notes.ok("jar", jar.toString());
        } else {
            notes.problem("jar", "It is not in " + home.resolve("lib"), "Run millrace install.");
        }
    }

    private void examineLibraries() {
        Optional<String> failure = NativeLibrary.failure();
        if (failure.isPresent()) {
            notes.problem("engine", "Here " + failure.get(), remedy(failure.get()));
            return;
        }
        try {
            NativeLibrary.loadRocksDb();
            NativeLibrary.loadArrow();
            notes.ok(
                    "engine",
                    "build " + NativeLibrary.buildId() + " loads with this CPU and C library");
        } catch (IOException e) {
            String cause = ExceptionUtils.stripException(e, IOException.class).toString();
            notes.problem("engine", e.getMessage() + " " + cause, remedy(cause));
        }
    }

    private static String remedy(String failure) {
        if (failure.matches("(?s).*(GLIBC|CXXABI).*")) {
            return "Use a system as recent as Ubuntu 22.04, or build the jar on this one.";
        }
        if (failure.contains("the CPU lacks") || failure.contains("the jar has no")) {
            return "Use Linux on x86-64-v2, or a jar that was built for this machine.";
        }
        return "Point java.io.tmpdir, in env.java.opts.all, at a folder that has room and is not"
                + " mounted noexec.";
    }
}
