package millrace.cli.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import millrace.broker.FlussCluster;
import millrace.cli.nexmark.EventFiles;
import millrace.cli.nexmark.EventGenerator;

/**
 * The measurements of the lake benchmark, and their tables. Stock Flink fills the tables that are
 * read, and reads back those that were written, unless they are Delta's.
 */
final class LakeCases implements AutoCloseable {
    static final Query COPY = Query.ofLake("copy");

    private static final Query SCAN = Query.ofLake("scan");
    private static final Query AGGREGATE = Query.ofLake("aggregate");
    private static final int WARM_UPS = 2;

    /** A read takes about a CPU second, to which one compilation of the JIT's can add a half. */
    private static final int TIMED_READS = 5;

    /**
     * @param cache where the generated files stay
     * @param flussJars those of its servers
     */
    record Settings(long events, long checkEvents, Path cache, Path flussJars) {}

    private final TrialLauncher launcher;
    private final EngineJvms jvms;
    private final Settings settings;
    private final EventFiles files;
    private FlussCluster fluss;
    private int tableCount;

    LakeCases(TrialLauncher launcher, EngineJvms jvms, Settings settings) throws Exception {
        this.launcher = launcher;
        this.jvms = jvms;
        this.settings = settings;
        LakeTable any = LakeTable.ofParquetFiles(settings.cache());
        files =
                new EventFiles(
                        "parquet",
                        Tables.physicalType(any.script(), any.path()),
                        () -> new EventGenerator()::numberedBid);
    }

    /**
     * Writes {@code events} generated rows into a new table. The check writes fewer.
     *
     * @param query for an input of so many rows
     */
    Outcome write(EngineJvm jvm, LakeLayout layout, LongFunction<Query> query, long events)
            throws Exception {
        long few = Math.min(events, settings.checkEvents());
        LakeTable checked = null;
        for (int run = 0; run < WARM_UPS; run++) {
            checked = newTable(layout);
            jvm.run(LakeJob.writing(query.apply(few), generated(few), checked));
        }
        LakeTable timed = newTable(layout);
        Outcome.Measured figures =
                jvm.run(LakeJob.writing(query.apply(events), generated(events), timed).metered());
        timed.delete();
        return figures.of(events, digest(helper(layout), COPY, checked, few));
    }

    /** A table of all the generated rows. */
    LakeTable filled(LakeLayout layout) throws Exception {
        return filled(layout, List.of(COPY), settings.events());
    }

    /** With a commit for each query, over so many generated rows. */
    LakeTable filled(LakeLayout layout, List<Query> queries, long events) throws Exception {
        LakeTable table = newTable(layout);
        for (Query query : queries) {
            helper(layout).run(LakeJob.writing(query, generated(events), table));
        }
        return table;
    }

    /** The check reads the whole table too, and so does the warm-up. */
    Outcome scan(EngineJvm jvm, LakeTable table, long events) throws Exception {
        String digest = digest(jvm, SCAN, table, events);
        return medianOf(jvm, LakeJob.discarding(SCAN, table)).of(events, digest);
    }

    /** The timed job ends when its counts add up to the rows that pass the filter. */
    Outcome aggregate(EngineJvm jvm, LakeTable log) throws Exception {
        long events = settings.events();
        String digest = digest(jvm, AGGREGATE.withoutTotal(), log, events);
        LakeJob job = LakeJob.digesting(AGGREGATE, log).until(expected(AGGREGATE, events));
        return medianOf(jvm, job).of(events, digest);
    }

    @Override
    public void close() throws Exception {
        if (fluss != null) {
            fluss.close();
        }
    }

    private static Outcome.Measured medianOf(EngineJvm jvm, LakeJob read) throws Exception {
        jvm.run(read);
        List<Outcome.Measured> runs = new ArrayList<>();
        while (runs.size() < TIMED_READS) {
            runs.add(jvm.run(read.metered()));
        }
        runs.sort(Comparator.comparing(Outcome.Measured::cpu));
        return runs.get(TIMED_READS / 2);
    }

    /** A log must hold the first {@code events} generated rows. */
    private String digest(EngineJvm jvm, Query query, LakeTable table, long events)
            throws Exception {
        LakeJob job = LakeJob.digesting(query, table);
        return jvm.run(table.isLog() ? job.until(expected(query, events)) : job).digest();
    }

    private String expected(Query query, long events) throws Exception {
        return digest(jvms.of(Engine.STOCK), query, generated(events), events);
    }

    /** Delta's baseline is written as Delta is, so that the files are alike. */
    private EngineJvm helper(LakeLayout layout) throws Exception {
        boolean ours = layout == LakeLayout.DELTA || layout == LakeLayout.PARQUET_LIKE_DELTA;
        return jvms.of(ours ? Engine.MILLRACE : Engine.STOCK);
    }

    private LakeTable generated(long events) throws Exception {
        return LakeTable.ofParquetFiles(files.provide(settings.cache(), events, Bench::announce));
    }

    private LakeTable newTable(LakeLayout layout) throws Exception {
        String name = "table_" + tableCount++;
        if (layout != LakeLayout.FLUSS) {
            return new LakeTable(layout, name, launcher.newFolder(name).toString());
        }
        if (fluss == null) {
            Path folder = launcher.newFolder("fluss");
            fluss = new FlussCluster(settings.flussJars(), folder, FlussCluster.Size.LARGE);
        }
        return new LakeTable(layout, name, fluss.address());
    }
}
