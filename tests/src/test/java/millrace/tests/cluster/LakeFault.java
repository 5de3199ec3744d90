package millrace.tests.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.lake.CsvFolder;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.Lines;

/**
 * One job on a real cluster writes a connector's table and follows it, and its TaskManager is
 * killed while input keeps coming. Flink's logs stay in the scenario's folder.
 */
public final class LakeFault {
    /**
     * Where the connector's jars lie. Hadoop is always in lib/, where Flink itself looks for it.
     */
    public enum Packaging {
        LIB("lib"),
        JOB("usrlib");

        private final String folder;

        Packaging(String folder) {
            this.folder = folder;
        }
    }

    private static final int ROWS_AT_A_TIME = 200;

    private final LakeTable table;
    private final Path directory;
    private final Installation flink;
    private final CsvFolder input;
    private final CsvFolder output;
    private Program application;
    private int written = ROWS_AT_A_TIME;

    private LakeFault(LakeTable table, Path directory, Installation flink) {
        this.table = table;
        this.directory = directory;
        this.flink = flink;
        this.input = new CsvFolder(directory.resolve("scenario_in"));
        this.output = new CsvFolder(directory.resolve("scenario_out"));
    }

    /** The {@code folders} are those of build/lake that the connector needs. */
    public static void killTaskManager(
            LakeTable table, Path directory, Packaging packaging, String... folders)
            throws Exception {
        try (Installation flink = new Installation(directory.resolve("flink"))) {
            for (String folder : folders) {
                flink.addJars(
                        folder.equals("hadoop") ? "lib" : packaging.folder, Jars.lake(folder));
            }
            new LakeFault(table, directory, flink).run();
        }
    }

    private void run() throws Exception {
        table.append(0, written);
        startApplication();
        Program first = flink.start("taskmanager.sh", "start-foreground");
        flink.await("the first rows", () -> copied() >= written);
        writeUntilSomeAreCopied();
        assertNative(first);
        flink.kill(first);

        Program second = flink.start("taskmanager.sh", "start-foreground");
        flink.awaitRestore();
        writeUntilSomeAreCopied();
        flink.await("all rows", () -> copied() >= written);
        assertNative(second);
        Lines.assertSame(
                CsvFolder.lines(0, written), table.withoutAllowedRepeats(output.committed()));
        table.assertHolds(written);
    }

    private void startApplication() throws Exception {
        String job =
                """
                STATEMENT SET BEGIN INSERT INTO %s SELECT * FROM scenario_in WHERE id >= 0; \
                INSERT INTO scenario_out SELECT ABS(id), name, part FROM %s; END"""
                        .formatted(table.name(), table.followed());
        List<String> statements = new ArrayList<>(table.statements());
        statements.addAll(List.of(input.ddl("scenario_in"), output.ddl("scenario_out")));
        statements.addAll(List.of("EXPLAIN " + job, "EXECUTE " + job));
        Path script =
                Files.writeString(directory.resolve("job.sql"), String.join(";\n", statements));
        List<String> options =
                new ArrayList<>(
                        List.of(
                                "execution.checkpointing.interval=500ms",
                                "millrace.skip-unprofitable=false",
                                "restart-strategy.type=fixed-delay",
                                "restart-strategy.fixed-delay.attempts=10"));
        table.options().forEach((key, value) -> options.add(key + "=" + value));
        application = flink.startApplication(script, options);
    }

    /** Returns while later rows are still on their way. */
    private void writeUntilSomeAreCopied() throws Exception {
        int before = written;
        flink.await(
                "new rows",
                () -> {
                    input.add(written, written + ROWS_AT_A_TIME);
                    written += ROWS_AT_A_TIME;
                    Thread.sleep(100);
                    return copied() > before;
                });
    }

    private long copied() throws Exception {
        return output.committed().stream().distinct().count();
    }

    private void assertNative(Program taskManager) throws Exception {
        taskManager.assertRanNatively();
        if (Engine.MILLRACE.isNative()) {
            table.assertNative(new Explanation(application.output()));
        }
    }
}
