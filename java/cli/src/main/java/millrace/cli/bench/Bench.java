package millrace.cli.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.cli.EmbeddedFlink;
import millrace.cli.Failures;

/**
 * {@code millrace bench}: Nexmark, the operators that it lacks, the held-out workloads, large
 * state, Kafka or lake tables, on both engines. docs/benchmark.md has the method.
 *
 * <p>The launcher has checked the command line, and passes it as {@code name=value} arguments.
 */
public final class Bench {
    private final Map<String, List<String>> settings = new HashMap<>();
    private List<Engine> engines;
    private TrialLauncher launcher;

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
            announce(Failures.describe(e));
            System.exit(1);
        }
    }

    static void announce(String message) {
        System.err.println("millrace: " + message);
    }

    private boolean run() throws Exception {
        boolean largeState = settings.containsKey("large-state");
        List<String> jvmOptions =
                new ArrayList<>(
                        largeState && !inMemory() ? LargeStateTrial.JVM_OPTIONS : List.of());
        jvmOptions.addAll(all("jvm-option"));
        engines = all("engine").stream().map(Engine::named).sorted().toList();
        Path jar = engines.contains(Engine.MILLRACE) ? Path.of(one("jar")) : null;
        launcher = new TrialLauncher(jar, jvmOptions);
        Map<String, String> options = EmbeddedFlink.parseOptions(all("option"));
        if (settings.containsKey("kafka")) {
            return runKafka(options);
        }
        if (settings.containsKey("lake")) {
            return runLake(options);
        }
        if (settings.containsKey("held-out")) {
            return runHeldOut(options);
        }
        return largeState ? runLargeState(options) : runNexmark(options);
    }

    private boolean runNexmark(Map<String, String> options) throws Exception {
        boolean passed = true;
        for (String input : all("input")) {
            Tables.Events checked = events(input, Long.parseLong(one("check-events")));
            Tables.Events timed = events(input, Long.parseLong(one("events")));
            Report report = new Report(System.out, engines, Column.NEXMARK);
            report.start(
                    "Input %s on %s: %,d events timed, %,d checked",
                    input, options.get("state.backend.type"), timed.count(), checked.count());
            for (Query query : queries()) {
                Trial trial = new QueryTrial(query, checked, timed, options, taskManagers());
                report.add(query.name(), query.isStateful(), runOnEachEngine(trial));
            }
            passed &= report.finish();
        }
        return passed;
    }

    private List<Query> queries() {
        return settings.containsKey("operator")
                ? all("operator").stream().map(Query::ofOperator).toList()
                : all("query").stream().map(Query::named).toList();
    }

    private boolean runHeldOut(Map<String, String> options) throws Exception {
        Path cache = Path.of(one("data"));
        Report report = new Report(System.out, engines, Column.NEXMARK);
        report.start("Held-out workloads on %s", options.get("state.backend.type"));
        for (String name : all("held-out")) {
            Inputs checked = HeldOutFiles.provide(name, Long.parseLong(one("check-events")), cache);
            Inputs timed = HeldOutFiles.provide(name, Long.parseLong(one("events")), cache);
            Trial trial =
                    new QueryTrial(Query.ofHeldOut(name), checked, timed, options, taskManagers());
            report.add(name, true, runOnEachEngine(trial));
        }
        return report.finish();
    }

    private boolean runLargeState(Map<String, String> options) throws Exception {
        long memory = Long.parseLong(one("memory-mb")) << 20;
        long state = memory * Long.parseLong(one("state-ratio"));
        if (inMemory()) {
            memory = 4 * state;
        }
        Report report =
                new Report(System.out, engines, inMemory() ? Column.IN_MEMORY : Column.LARGE_STATE);
        report.start(
                "Large state on %s: about %,d MiB, with %,d MiB of managed memory",
                options.get("state.backend.type"), state >> 20, memory >> 20);
        for (String workload : all("large-state")) {
            String[] queryAndKeys = workload.split("-");
            Query query = Query.named(queryAndKeys[0]);
            boolean skewed = queryAndKeys[1].equals("skewed");
            Trial trial = new LargeStateTrial(query, skewed, memory, state, inMemory(), options);
            report.add(workload, true, runOnEachEngine(trial));
        }
        return report.finish();
    }

    private boolean runKafka(Map<String, String> options) throws Exception {
        KafkaBench.Settings kafka =
                new KafkaBench.Settings(
                        Long.parseLong(one("events")),
                        Long.parseLong(one("check-events")),
                        options.get("state.backend.type"),
                        EmbeddedFlink.parseOptions(all("kafka-property")));
        boolean passed = true;
        try (EngineJvms jvms = startJvms(options);
                KafkaBench bench = new KafkaBench(launcher, jvms, Path.of(one("broker")), kafka)) {
            for (String part : all("kafka")) {
                passed &=
                        switch (part) {
                            case "nexmark" -> bench.runNexmark(queries());
                            case "copy" -> bench.runCopies(all("format"));
                            default -> bench.runLatency(Integer.parseInt(one("seconds")));
                        };
            }
        }
        return passed;
    }

    private boolean runLake(Map<String, String> options) throws Exception {
        LakeCases.Settings lake =
                new LakeCases.Settings(
                        Long.parseLong(one("events")),
                        Long.parseLong(one("check-events")),
                        Path.of(one("data")),
                        Path.of(one("fluss-server")));
        boolean passed = true;
        try (EngineJvms jvms = startJvms(options);
                LakeCases cases = new LakeCases(launcher, jvms, lake)) {
            LakeBench bench = new LakeBench(jvms, cases, all("system"), lake.events());
            for (String part : all("lake")) {
                passed &= bench.run(part);
            }
        }
        return passed;
    }

    private EngineJvms startJvms(Map<String, String> options) throws Exception {
        return new EngineJvms(launcher, engines, options, Boolean.parseBoolean(one("fresh-jvms")));
    }

    private Map<Engine, Outcome> runOnEachEngine(Trial trial) throws Exception {
        return Engine.compare(engines, engine -> launcher.run(trial, engine));
    }

    private Tables.Events events(String input, long count) throws Exception {
        return input.equals("rows")
                ? Tables.Events.ofRows(count)
                : Tables.Events.ofFiles(count, input, Path.of(one("data")));
    }

    private int taskManagers() {
        return Integer.parseInt(one("task-managers"));
    }

    private boolean inMemory() {
        return Boolean.parseBoolean(one("in-memory"));
    }

    private List<String> all(String name) {
        return settings.getOrDefault(name, List.of());
    }

    private String one(String name) {
        return all(name).get(0);
    }
}
