package millrace.cli.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import millrace.cli.Declarations;
import millrace.cli.EmbeddedFlink;
import millrace.cli.ProcessMeter;
import millrace.cli.Script;
import millrace.cli.ScriptTables;
import millrace.cli.Verdicts;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.ExecutePlanOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs a script's jobs into recording sinks, in a JVM of its own. Takes "stock" or "millrace", the
 * script, a folder for the results, the time at which input ends, and options.
 */
public final class EngineRun {
    static final String RESULTS = "jobs";

    /**
     * The options that are left out. Without checkpoints no source commits, and the others would
     * reach a real cluster or its files, or choose the engine.
     */
    private static final Pattern LEFT_OUT =
            Pattern.compile(
                    "(execution\\.(checkpointing|state-recovery|savepoint|target|attached)"
                            + "|state\\.(check|save)points|high-availability|restart-strategy|rest"
                            + "|metrics\\.reporters?|(job|task)manager\\.(bind-host|host|archive|rpc)"
                            + "|millrace\\.(enabled|report-only|report\\.file))(\\..*)?");

    private final boolean isNative;
    private final Path folder;
    private final long endMillis;
    private final ScriptTables script;

    private EngineRun(boolean isNative, Path folder, long endMillis, Map<String, String> given) {
        this.isNative = isNative;
        this.folder = folder;
        this.endMillis = endMillis;
        Map<String, String> options = new HashMap<>(given);
        options.keySet().removeIf(LEFT_OUT.asMatchPredicate());
        options.put("millrace.enabled", String.valueOf(isNative));
        // The job's own sink may be a native one, which would make a cheap query worth it.
        options.putIfAbsent("millrace.skip-unprofitable", "false");
        options.put(Verdicts.OPTION, folder.resolve("verdicts").toString());
        script = new ScriptTables(options);
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[2]);
        List<String> options = List.of(arguments).subList(4, arguments.length);
        EngineRun run =
                new EngineRun(
                        arguments[0].equals("millrace"),
                        folder,
                        Long.parseLong(arguments[3]),
                        EmbeddedFlink.parseOptions(options));
        ArrayList<JobRun> jobs = run.execute(Script.read(Path.of(arguments[1])));
        Files.write(folder.resolve(RESULTS), InstantiationUtil.serializeObject(jobs));
        System.exit(0);
    }

    private ArrayList<JobRun> execute(List<Script.Statement> statements) {
        ArrayList<JobRun> jobs = new ArrayList<>();
        for (Script.Statement statement : statements) {
            try {
                Operation operation = script.parse(statement);
                List<? extends Operation> parts = Declarations.partsOfJob(operation);
                if (parts.isEmpty()) {
                    declare(operation, statement.line());
                } else {
                    jobs.add(run(parts, statement.line(), folder.resolve("job-" + jobs.size())));
                }
            } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
                jobs.add(JobRun.failed(statement.line(), statement.describe(e)));
            }
        }
        return jobs;
    }

    private void declare(Operation operation, int line) {
        if (operation instanceof ExecutePlanOperation) {
            throw new ValidationException(
                    "The sinks of a compiled plan cannot be replaced. Verify its INSERT instead.");
        }
        if ((operation instanceof SetOperation set
                        && LEFT_OUT.matcher(set.getKey().orElse("")).matches())
                || script.changeOptions(operation)) {
            return;
        }
        Operation bounded =
                operation instanceof CreateTableOperation create
                        ? Inputs.bounded(create, endMillis)
                        : operation;
        if (!new Declarations(script.tables()).declare(bounded) && isNative) {
            System.err.println("millrace: Line " + line + " is left out: its effect would last.");
        }
    }

    private JobRun run(List<? extends Operation> parts, int line, Path files) throws Exception {
        TableEnvironmentInternal tables = script.tables();
        List<StandIn> standIns = new ArrayList<>();
        for (Operation part : parts) {
            standIns.add(
                    new StandIn(
                            part,
                            files.resolve("sink-" + standIns.size()),
                            tables.getCatalogManager()));
        }
        List<ModifyOperation> operations = standIns.stream().map(part -> part.operation).toList();
        requireSafeSources(operations);
        System.err.printf(
                "millrace: Running line %d on %s%n", line, isNative ? "Millrace" : "stock Flink");

        Verdicts verdicts = Verdicts.from(folder.resolve("verdicts"));
        ProcessMeter.forgetPeak();
        ProcessMeter meter = ProcessMeter.startWhenQuiet();
        tables.executeInternal(operations).getJobClient().get().getJobExecutionResult().get();
        JobRun.Cost cost =
                new JobRun.Cost(meter.cpu(), meter.wall(), ProcessMeter.peakResidentBytes());

        List<JobRun.Output> outputs = new ArrayList<>();
        for (StandIn standIn : standIns) {
            outputs.add(standIn.transcribe(tables.getCatalogManager().getClass().getClassLoader()));
        }
        Verdicts.Verdict verdict = verdicts.latest();
        String fallback = verdict.isNative() ? null : script.whyInactive().orElse(verdict.reason());
        return new JobRun(line, null, fallback, outputs, cost);
    }

    /** Looks at Flink's own sources, before Millrace wraps them. */
    private void requireSafeSources(List<ModifyOperation> operations) {
        TableEnvironmentImpl tables = (TableEnvironmentImpl) script.tables();
        tables.getConfig().set("millrace.enabled", "false");
        try {
            Inputs.requireSafe(tables.getPlanner().translate(operations));
        } finally {
            tables.getConfig().set("millrace.enabled", String.valueOf(isNative));
        }
    }
}
