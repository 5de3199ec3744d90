package millrace.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/** Executes a script's statements one after another, each job to its end, and prints results. */
final class Session {
    private static final long CANCEL_SECONDS = 10;

    private final PrintStream out;
    private final ScriptTables script;
    private final Map<String, String> options;
    private volatile JobClient job;
    private volatile ResultTable table;

    /** The planner writes its verdicts to {@code reportFile}, unless an option names another. */
    Session(Map<String, String> given, Path reportFile, PrintStream out) {
        this.out = out;
        Map<String, String> initial = new HashMap<>(given);
        initial.putIfAbsent(
                Verdicts.OPTION, System.getProperty(Verdicts.OPTION, reportFile.toString()));
        script = new ScriptTables(initial);
        options = script.options();
    }

    void execute(Script.Statement statement) throws Exception {
        Operation operation = script.parse(statement);
        if (script.changeOptions(operation)) {
            return;
        }
        if (operation instanceof SetOperation) {
            list();
        } else {
            run(operation, statement.line());
        }
    }

    /** Stops the running job, if there is one. May be called from any thread. */
    void cancel() {
        JobClient running = job;
        if (running == null) {
            return;
        }
        if (table != null) {
            table.close();
        }
        try {
            running.cancel();
            running.getJobExecutionResult().get(CANCEL_SECONDS, TimeUnit.SECONDS);
        } catch (Exception expected) {
            // A cancelled job has no result, and a cluster that has stopped refuses the request.
        }
    }

    private void list() {
        ResultTable list = new ResultTable(out, List.of("key", "value"), List.of(false, false));
        new TreeMap<>(options)
                .forEach((key, value) -> list.add(RowKind.INSERT, List.of(key, value)));
        list.finish();
    }

    private void run(Operation operation, int line) throws Exception {
        Verdicts verdicts = Verdicts.from(Path.of(options.get(Verdicts.OPTION)));
        TableResultInternal result = script.tables().executeInternal(operation);
        job = result.getJobClient().orElse(null);
        if (job == null) {
            if (result.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT) {
                result.print();
            }
            return;
        }
        out.println("The job at line " + line + " runs " + engine(verdicts) + ".");
        if (operation instanceof QueryOperation) {
            printRows(result);
        } else {
            job.getJobExecutionResult().get();
        }
        out.println();
        job = null;
    }

    private String engine(Verdicts verdicts) throws IOException {
        if (!verdicts.canBeRead()) {
            return "on an unknown engine: " + Verdicts.OPTION + " is not a regular file";
        }
        Verdicts.Verdict verdict = verdicts.latest();
        if (verdict.isNative()) {
            return "natively";
        }
        String reason = verdict.reason().replaceFirst("\\.$", "");
        if (script.whyInactive().isPresent()) {
            reason = script.whyInactive().get();
        } else if ("operator".equalsIgnoreCase(options.get("millrace.fallback"))
                || options.containsKey("millrace.disabled-operators")) {
            return "wholly or partly on stock Flink: " + reason;
        }
        return "on stock Flink: " + reason;
    }

    private void printRows(TableResultInternal result) throws Exception {
        ResolvedSchema schema = result.getResolvedSchema();
        List<Boolean> isNumeric =
                schema.getColumnDataTypes().stream()
                        .map(type -> type.getLogicalType().is(LogicalTypeFamily.NUMERIC))
                        .toList();
        try (CloseableIterator<RowData> rows = result.collectInternal();
                ResultTable printed = new ResultTable(out, schema.getColumnNames(), isNumeric)) {
            table = printed;
            // An error on the output means that its reader, such as `head`, has had enough.
            while (!out.checkError() && rows.hasNext()) {
                RowData row = rows.next();
                String[] values = result.getRowDataToStringConverter().convert(row);
                printed.add(row.getRowKind(), Arrays.asList(values));
            }
            printed.finish();
        }
    }
}
