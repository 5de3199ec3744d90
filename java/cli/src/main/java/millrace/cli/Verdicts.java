package millrace.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads what Millrace's planner appends to its report file from a moment on. */
public record Verdicts(Path file, long start) {
    public static final String OPTION = "millrace.report.file";

    /**
     * @param reason why not, if the job is not native
     */
    public record Verdict(boolean isNative, String reason) {}

    public static Verdicts from(Path file) throws IOException {
        return new Verdicts(file, Files.isRegularFile(file) ? Files.size(file) : 0);
    }

    /** False for a device or a pipe. */
    public boolean canBeRead() {
        return Files.isRegularFile(file) || Files.notExists(file);
    }

    public Verdict latest() throws IOException {
        String appended = "";
        if (Files.isRegularFile(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(start);
                appended = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        }
        String line = appended.lines().reduce("", (earlier, later) -> later);
        if (line.isEmpty()) {
            return new Verdict(false, "Millrace found no operator to take over");
        }
        return new Verdict(line.equals("native"), line.substring(line.indexOf('\t') + 1));
    }
}
