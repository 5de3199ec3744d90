package millrace.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.runtime.JobException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.SerializedThrowable;

/** Turns Flink's long chains of exceptions into a message that names the cause. */
public final class Failures {
    static final String JOB_FAILED = "The job failed: ";

    private static final int MAX_CAUSE_LENGTH = 2000;

    /** The parser's list of hundreds of tokens, and stack traces within messages. */
    private static final Pattern CLUTTER =
            Pattern.compile("(?s)\\s*(Was expecting one of:|\\n\\tat ).*");

    /** Messages that only say where an exception passed through. */
    private static final Pattern WRAPPER =
            Pattern.compile(
                    "Failed to (execute sql|wait job finish|fetch next result|fetch job execution.*)"
                            + "|Could not forward element to next operator"
                            + "|One or more fetchers have encountered exception"
                            + "|SplitFetcher thread \\d+ received unexpected exception.*"
                            + "|Could not start the JobMaster\\.|Global failure triggered by .*");

    private Failures() {}

    public static String describe(Throwable failure) {
        List<String> lines = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        String prefix = "";
        for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
            if (link instanceof StackOverflowError) {
                return "The statement or a value is nested too deeply.";
            }
            boolean isRoot = link.getCause() == null;
            if (!isRoot
                    && (link instanceof JobException || link instanceof JobExecutionException)) {
                lines.clear();
                prefix = JOB_FAILED;
                continue;
            }
            String message = message(link);
            if (isRoot && (message.isEmpty() || !prefix.isEmpty() || isFromJdk(link))) {
                lines.removeIf(message::equals);
                lines.add(simpleName(link) + (message.isEmpty() ? "" : ": " + message));
            } else if ((isRoot || saysSomething(link, message))
                    && lines.stream().noneMatch(line -> line.contains(message))) {
                lines.add(message);
            }
        }
        return prefix + String.join("\n  because: ", lines);
    }

    private static boolean saysSomething(Throwable link, String message) {
        String cause = className(link.getCause());
        return !message.isEmpty()
                && !message.startsWith(cause)
                && !WRAPPER.matcher(message).matches();
    }

    /** The message of such an exception is often a bare name or number, so its class is shown. */
    private static boolean isFromJdk(Throwable link) {
        return className(link).matches("java\\.(n?io|time)\\..*|.*(Error|NumberFormatException)");
    }

    private static String message(Throwable link) {
        String message = link.getMessage() == null ? "" : link.getMessage();
        if (link instanceof SerializedThrowable && message.startsWith(className(link))) {
            message = message.substring(className(link).length()).replaceFirst("^: ", "");
        }
        message = CLUTTER.matcher(message).replaceFirst("").strip();
        boolean fits = message.length() <= MAX_CAUSE_LENGTH;
        return fits ? message : message.substring(0, MAX_CAUSE_LENGTH) + " ...";
    }

    private static String className(Throwable link) {
        return link instanceof SerializedThrowable remote
                ? remote.getOriginalErrorClassName()
                : link.getClass().getName();
    }

    private static String simpleName(Throwable link) {
        return className(link).replaceFirst(".*\\.", "");
    }
}
