package millrace.cli.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.cli.nexmark.EventGenerator;

/** {@code millrace bench --lake}: which {@link LakeCases} each part has, and its reports. */
final class LakeBench {
    /** Stock Flink takes several times as long for a row with a key. */
    private static final int EVENTS_PER_KEYED_EVENT = 4;

    private interface Case {
        Outcome measure(EngineJvm jvm, LakeLayout layout) throws Exception;
    }

    private interface Row {
        Map<Engine, Outcome> measure(String name) throws Exception;
    }

    private final EngineJvms jvms;
    private final LakeCases cases;
    private final List<String> systems;
    private final long events;

    LakeBench(EngineJvms jvms, LakeCases cases, List<String> systems, long events) {
        this.jvms = jvms;
        this.cases = cases;
        this.systems = systems;
        this.events = events;
    }

    /** Returns false if a job failed, or if results differed. */
    boolean run(String part) throws Exception {
        return switch (part) {
            case "copy" -> runCopies();
            case "scan" -> runScans();
            case "aggregate" -> runAggregate();
            default -> runKeyed();
        };
    }

    private boolean runCopies() throws Exception {
        String title = "Copies from Parquet";
        Case copy = (jvm, layout) -> cases.write(jvm, layout, count -> LakeCases.COPY, events);
        Row row = system -> jvms.onEach(jvm -> copy.measure(jvm, LakeLayout.named(system)));
        return compare(title, events, row, "parquet", "iceberg", "paimon", "fluss")
                & runDelta(title, copy);
    }

    private boolean runScans() throws Exception {
        String title = "Filtered scans, with a row edge at the blackhole";
        Row row = system -> scan(cases.filled(LakeLayout.named(system)), events);
        return compare(title, events, row, "parquet", "iceberg", "paimon")
                & runDelta(title, (jvm, layout) -> cases.scan(jvm, cases.filled(layout), events));
    }

    private boolean runAggregate() throws Exception {
        String title = "A filtered aggregate over a log, with a row edge at the sink";
        Row row =
                system -> {
                    LakeTable log = cases.filled(LakeLayout.named(system));
                    return jvms.onEach(jvm -> cases.aggregate(jvm, log));
                };
        return compare(title, events, row, "fluss");
    }

    private boolean runKeyed() throws Exception {
        long count = Math.max(1, events / EVENTS_PER_KEYED_EVENT);
        String title = "Tables with a primary key, at which a row edge is allowed";
        Row row =
                name ->
                        switch (name) {
                            case "iceberg upserts" -> upserts(LakeLayout.ICEBERG_UPSERT, count);
                            case "paimon upserts" -> upserts(LakeLayout.PAIMON_KEYED, count);
                            default -> mergeOnRead(count);
                        };
        return compare(title, count, row, "iceberg upserts", "paimon upserts", "paimon merging");
    }

    /** Reports those rows whose names start with a chosen system. */
    private boolean compare(String title, long count, Row row, String... names) throws Exception {
        List<String> chosen =
                Stream.of(names).filter(name -> systems.contains(name.split(" ")[0])).toList();
        if (chosen.isEmpty()) {
            return true;
        }
        Report report = report(jvms.engines(), title, count);
        for (String name : chosen) {
            try {
                report.add(name, false, row.measure(name));
            } catch (EngineJvm.NotMeasured whileFilling) {
                report.add(name, false, Map.of(jvms.engines().get(0), whileFilling.outcome));
            }
        }
        return report.finish();
    }

    /** Stock Flink has no connector for Delta. */
    private boolean runDelta(String title, Case measured) throws Exception {
        if (!systems.contains("delta") || !jvms.engines().contains(Engine.MILLRACE)) {
            return true;
        }
        List<String> sides = List.of("plain Parquet", "Delta");
        Report report = report(sides, title + ", on Millrace alone", events);
        Outcome plain =
                jvms.on(
                        Engine.MILLRACE,
                        jvm -> measured.measure(jvm, LakeLayout.PARQUET_LIKE_DELTA));
        Outcome delta = jvms.on(Engine.MILLRACE, jvm -> measured.measure(jvm, LakeLayout.DELTA));
        report.add("delta", false, Map.of(sides.get(0), plain, sides.get(1), delta));
        return report.finish();
    }

    private Map<Engine, Outcome> scan(LakeTable table, long count) throws Exception {
        try (AutoCloseable deletion = table::delete) {
            return jvms.onEach(jvm -> cases.scan(jvm, table, count));
        }
    }

    private Map<Engine, Outcome> upserts(LakeLayout layout, long count) throws Exception {
        return jvms.onEach(jvm -> cases.write(jvm, layout, n -> upsert(keysOf(n), 0, n), count));
    }

    private Map<Engine, Outcome> mergeOnRead(long count) throws Exception {
        long keys = keysOf(count);
        List<Query> commits = List.of(upsert(keys, 0, keys), upsert(keys, keys, count));
        return scan(cases.filled(LakeLayout.PAIMON_KEYED, commits, count), count);
    }

    /** Each key comes twice, and both times from one reader, so that no race decides the result. */
    private static long keysOf(long count) {
        long turns = EventGenerator.first(EventGenerator.READERS);
        return (count / 2 / turns + 1) * turns;
    }

    private static Query upsert(long keys, long from, long to) {
        return Query.ofLake("upsert").with("keys", keys).with("from", from).with("to", to);
    }

    private static Report report(List<?> sides, String title, long count) {
        Report report = new Report(System.out, sides, Column.LAKE);
        report.start("%s: %,d events timed", title, count);
        return report;
    }
}
