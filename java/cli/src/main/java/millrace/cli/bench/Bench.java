package millrace.cli.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.cli.EmbeddedFlink;
import millrace.cli.Failures;
import millrace.cli.nexmark.JsonEventFiles;

/**
 * {@code millrace bench}: Nexmark on both engines. docs/benchmark.md has the method.
 *
 * <p>The launcher has checked the command line, and passes it as {@code name=value} arguments.
 */
public final class Bench {
    private final Map<String, List<String>> settings = new HashMap<>();
    private JsonEventFiles jsonFiles;

    private Bench(String[] arguments) {
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            settings.computeIfAbsent(pair[0], name -> new ArrayList<>()).add(pair[1]);
        }
    }

    public static void main(String[] arguments) {
        try {
            System.exit(new Bench(arguments).run() ? 0 : 1);
        } catch (Exception e) {
            System.err.println("millrace: " + Failures.describe(e));
            System.exit(1);
        }
    }

    private boolean run() throws Exception {
        List<Engine> engines = all("engine").stream().map(Engine::named).sorted().toList();
        Path jar = engines.contains(Engine.MILLRACE) ? Path.of(one("jar")) : null;
        TrialLauncher launcher = new TrialLauncher(jar, all("jvm-option"));
        Map<String, String> options = EmbeddedFlink.parseOptions(all("option"));
        boolean passed = true;
        for (String input : all("input")) {
            Tables.Events checked = events(input, Long.parseLong(one("check-events")));
            Tables.Events timed = events(input, Long.parseLong(one("events")));
            Report report = new Report(System.out, engines, timed.count());
            report.start(input, checked.count());
            for (String query : all("query")) {
                Map<Engine, Outcome> outcomes = new EnumMap<>(Engine.class);
                // Millrace goes first: if it falls back, stock's far longer run is not needed.
                for (Engine engine : engines.stream().sorted(Comparator.reverseOrder()).toList()) {
                    boolean isMillrace = engine == Engine.MILLRACE;
                    Trial.Task task = new Trial.Task(query, isMillrace, checked, timed, options);
                    outcomes.put(engine, launcher.run(task));
                    if (!(outcomes.get(engine) instanceof Outcome.Measured)) {
                        break;
                    }
                }
                report.add(Query.named(query), outcomes);
            }
            passed &= report.finish();
        }
        return passed;
    }

    private Tables.Events events(String input, long count) throws Exception {
        if (input.equals("rows")) {
            return new Tables.Events(count, null);
        }
        if (jsonFiles == null) {
            jsonFiles = new JsonEventFiles(Tables.eventType());
        }
        Path folder =
                jsonFiles.provide(
                        Path.of(one("data")),
                        count,
                        step -> System.err.println("millrace: " + step));
        return new Tables.Events(count, folder.toString());
    }

    private List<String> all(String name) {
        return settings.getOrDefault(name, List.of());
    }

    private String one(String name) {
        return all(name).get(0);
    }
}
