package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.tests.harness.Await;
import millrace.tests.harness.Session;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** A job as a cluster's REST API shows it. While there is no answer, all counts are 0. */
record RemoteJob(Installation flink, JobClient client) {
    static RemoteJob of(Installation flink, Session session, String insert) {
        return new RemoteJob(flink, session.tables().executeSql(insert).getJobClient().get());
    }

    JsonNode rest(String path) {
        return flink.rest("/jobs/" + client.getJobID() + path);
    }

    String state() {
        return rest("/status").path("status").asText();
    }

    void awaitState(String state) throws Exception {
        await("the state " + state, () -> state().equals(state));
    }

    void cancel() throws Exception {
        Await.result(client.cancel());
        awaitState("CANCELED");
    }

    /** Of a job that has ended. The REST API's cache may still name the one before. */
    String retainedCheckpoint() throws InterruptedException {
        Thread.sleep(2 * Installation.REST_CACHE_MILLIS);
        return latest("completed").path("external_path").asText();
    }

    /** Of a job that has ended: the start of the checkpoint that its end aborted. */
    Optional<Instant> abortedCheckpoint() throws InterruptedException {
        Thread.sleep(2 * Installation.REST_CACHE_MILLIS);
        JsonNode failed = latest("failed");
        return failed.path("id").asLong() > latest("completed").path("id").asLong()
                ? Optional.of(Instant.ofEpochMilli(failed.path("trigger_timestamp").asLong()))
                : Optional.empty();
    }

    /**
     * Returns the savepoint's path. If a source gets a split just then, Flink fails the job, and
     * its message names the savepoint to go on from.
     */
    String stop(String folder, SavepointFormatType format) throws Exception {
        try {
            return Await.result(client.stopWithSavepoint(false, folder, format));
        } catch (ExecutionException e) {
            Matcher path = Pattern.compile("has been created at: (\\S+),").matcher(e.getMessage());
            if (!path.find() || !rest("/exceptions").toString().contains("An OperatorEvent")) {
                throw e;
            }
            return path.group(1);
        }
    }

    /** Waits for one that starts after this call. */
    void awaitCheckpoint() throws Exception {
        long now = System.currentTimeMillis();
        await("a checkpoint", () -> latest("completed").path("trigger_timestamp").asLong() > now);
    }

    /** Fails if the job has, for good. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        flink.await(
                what,
                () -> {
                    assertThat(state()).as(this::latestFailure).isNotEqualTo("FAILED");
                    return condition.call();
                });
    }

    /** Of the kind "completed", "failed" or "restored". A new JobManager counts anew. */
    long checkpoints(String kind) {
        return rest("/checkpoints").at("/counts/" + kind).asLong();
    }

    /** The statistics of the latest checkpoint of such a kind. */
    JsonNode latest(String kind) {
        return rest("/checkpoints").at("/latest/" + kind);
    }

    /** Of all its tasks, since they started. */
    long backPressuredMillis() {
        return rest("").findValues("accumulated-backpressured-time").stream()
                .mapToLong(JsonNode::asLong)
                .sum();
    }

    /**
     * The stack traces of its recent failures, from the latest, each before the concurrent ones.
     */
    List<String> failures() {
        List<String> traces = new ArrayList<>();
        for (JsonNode entry : rest("/exceptions").at("/exceptionHistory/entries")) {
            traces.add(entry.path("stacktrace").asText());
            traces.addAll(entry.path("concurrentExceptions").findValuesAsText("stacktrace"));
        }
        return traces;
    }

    String latestFailure() {
        return failures().stream().findFirst().orElse("");
    }
}
