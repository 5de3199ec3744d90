package millrace.runtime.lines;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.runtime.util.EnvironmentInformation;

/**
 * The lines of Flink that the jar runs on. It is compiled against 2.2, whose behaviour is the
 * default. Where another line behaves otherwise, the code asks here.
 */
public enum FlinkLine {
    V1_20("1.20"),
    V2_2("2.2"),
    V2_3("2.3");

    private static final Pattern VERSION = Pattern.compile("(\\d+\\.\\d+)\\.(\\d{1,9}).*");
    private static final String RUNNING = EnvironmentInformation.getVersion();

    private final String number;

    FlinkLine(String number) {
        this.number = number;
    }

    public boolean isRunning() {
        return patchOf(RUNNING).isPresent();
    }

    /** Whether this line runs, in a release before that patch. */
    public boolean isRunningBefore(int patch) {
        return patchOf(RUNNING).filter(running -> running < patch).isPresent();
    }

    /** Why the jar does not fit this release of Flink, as a phrase. */
    public static Optional<String> misfit(String version) {
        if (Arrays.stream(values()).anyMatch(line -> line.patchOf(version).isPresent())) {
            return Optional.empty();
        }
        String lines =
                Arrays.stream(values()).map(line -> line.number).collect(Collectors.joining(", "));
        return Optional.of(
                "it needs Flink " + lines.replaceAll(", (?=[^,]*$)", " or ") + ", not " + version);
    }

    private Optional<Integer> patchOf(String version) {
        Matcher parts = VERSION.matcher(version);
        return parts.matches() && parts.group(1).equals(number)
                ? Optional.of(Integer.valueOf(parts.group(2)))
                : Optional.empty();
    }
}
