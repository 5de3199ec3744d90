package millrace.planner;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import millrace.runtime.MillraceOptions;
import org.apache.flink.table.api.TableException;

/** Whether a query runs natively, why not, and what it still does by rows or in the JVM. */
final class Verdict {
    private final List<String> reasons = new ArrayList<>();
    private final List<String> rowEdges = new ArrayList<>();
    private final List<String> inJvm = new ArrayList<>();
    private boolean unsupported;
    private boolean hasOperators = true;

    /** Something that we cannot run. */
    void refuse(String reason) {
        decline(reason);
        unsupported = true;
    }

    /** Something that we could run, and choose not to. */
    void decline(String reason) {
        reasons.add(oneLine(reason));
    }

    void addRowEdge(String edge) {
        rowEdges.add(oneLine(edge));
    }

    void addJvmWork(String work) {
        inJvm.add(oneLine(work));
    }

    /** The query only passes rows from sources to sinks. */
    void markPassThrough() {
        hasOperators = false;
    }

    /** The query stays on Flink whatever was found, and the first reason says what that was. */
    void onlyReport() {
        String found = reasons.isEmpty() ? "native" : "fallback: " + reasons.get(0);
        reasons.add(0, MillraceOptions.REPORT_ONLY + " is set; without it: " + found);
        unsupported = false;
    }

    List<String> reasons() {
        return reasons;
    }

    boolean isUnsupported() {
        return unsupported;
    }

    String summary() {
        return reasons.isEmpty() ? "native" : "fallback\t" + reasons.get(0);
    }

    String explainSection() {
        List<String> lines = new ArrayList<>(List.of("", "== Millrace =="));
        lines.add(reasons.isEmpty() ? "native" : "fallback");
        reasons.forEach(reason -> lines.add("reason: " + reason));
        rowEdges.forEach(edge -> lines.add("rows: " + edge));
        inJvm.forEach(work -> lines.add("jvm: " + work));
        return lines.stream()
                .map(line -> line + System.lineSeparator())
                .collect(Collectors.joining());
    }

    /** One write, so that jobs planned at the same time do not mix their lines. */
    void appendTo(Path report) {
        if (!hasOperators) {
            return;
        }
        try {
            byte[] line = (summary() + "\n").getBytes(StandardCharsets.UTF_8);
            Files.write(report, line, CREATE, APPEND);
        } catch (IOException e) {
            throw new TableException(
                    String.format(
                            "Cannot append to '%s', the value of '%s': %s",
                            report, MillraceOptions.REPORT_FILE, e));
        }
    }

    /** Names and literals are the user's, and may hold line breaks and tabs. */
    static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        for (char c : text.toCharArray()) {
            boolean breaks = Character.isISOControl(c) || c == '\u2028' || c == '\u2029';
            line.append(breaks ? String.format("\\u%04x", (int) c) : c);
        }
        return line.toString();
    }
}
