package millrace.cli.check;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import millrace.cli.EmbeddedFlink;
import millrace.cli.Failures;
import millrace.cli.Scratch;
import millrace.cli.check.Finding.Status;

/** {@code millrace check}. Takes "text" or "json", paths, "--" and options as {@code key=value}. */
public final class Check {
    private static final int FAILED = 1;
    private static final int FALLS_BACK = 3;
    private static final int PLAN_HEAD_BYTES = 256;

    private final Map<String, String> options;
    private final boolean json;
    private final PrintStream out;
    private final PrintStream err;
    private final List<Finding> findings = new ArrayList<>();

    Check(Map<String, String> options, boolean json, PrintStream out, PrintStream err) {
        this.options = options;
        this.json = json;
        this.out = out;
        this.err = err;
    }

    public static void main(String[] arguments) throws IOException {
        new Scratch().deleteAtExit(() -> {});
        List<String> all = List.of(arguments);
        int end = all.lastIndexOf("--");
        Map<String, String> options = EmbeddedFlink.parseOptions(all.subList(end + 1, all.size()));
        PrintStream out = System.out;
        System.setOut(System.err); // What a connector prints must not get into the report.
        Check check = new Check(options, all.get(0).equals("json"), out, System.err);
        System.exit(check.execute(all.subList(1, end).stream().map(Path::of).toList()));
    }

    /** Returns the exit status. */
    int execute(List<Path> paths) throws IOException {
        List<Path> files = paths.stream().flatMap(this::filesAt).distinct().toList();
        for (int i = 0; i < files.size(); i++) {
            Path file = files.get(i);
            if (json && files.size() > 1) {
                err.println("millrace: [" + (i + 1) + "/" + files.size() + "] " + file);
            }
            FileCheck check = new FileCheck(file, options, this::add);
            if (hasSuffix(file, ".json")) {
                check.checkPlan();
            } else {
                check.checkScript();
            }
        }
        out.println(json ? CheckReport.json(findings) : CheckReport.summary(findings));
        if (CheckReport.count(findings, Status.ERROR) > 0) {
            return FAILED;
        }
        return CheckReport.count(findings, Status.FALLBACK) > 0 ? FALLS_BACK : 0;
    }

    private void add(Finding finding) {
        findings.add(finding);
        if (!json) {
            out.print(CheckReport.text(finding));
        }
    }

    private Stream<Path> filesAt(Path path) {
        if (!Files.isDirectory(path)) {
            return Stream.of(path);
        }
        String problem = "The folder has no SQL script and no compiled plan.";
        try (Stream<Path> all = Files.walk(path)) {
            List<Path> files =
                    all.filter(Files::isRegularFile)
                            .filter(file -> hasSuffix(file, ".sql") || isCompiledPlan(file))
                            .sorted()
                            .toList();
            if (!files.isEmpty()) {
                return files.stream();
            }
        } catch (IOException | UncheckedIOException e) {
            problem = Failures.describe(e);
        }
        add(Finding.of(path, 0, Status.ERROR, problem));
        return Stream.empty();
    }

    /** Other files of JSON, such as data, often lie beside scripts. */
    private static boolean isCompiledPlan(Path file) {
        if (!hasSuffix(file, ".json")) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String head = new String(in.readNBytes(PLAN_HEAD_BYTES), StandardCharsets.UTF_8);
            return head.contains("\"flinkVersion\"");
        } catch (IOException e) {
            return true; // Checking it names the cause.
        }
    }

    private static boolean hasSuffix(Path file, String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }
}
