package millrace.cli.check;

import java.util.List;
import millrace.cli.Script;
import millrace.cli.check.Finding.Status;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** Findings for people and for programs. */
final class CheckReport {
    private CheckReport() {}

    static String text(Finding finding) {
        StringBuilder text = new StringBuilder(Script.place(finding.file(), finding.line()));
        text.append(": ").append(finding.status().word());
        if (finding.message() != null) {
            text.append(": ").append(finding.message().replace("\n", "\n  "));
        }
        for (String reason : finding.reasons()) {
            text.append("\n  reason: ").append(reason);
            text.append("\n  change: ").append(Advice.on(reason));
        }
        finding.rowEdges().forEach(edge -> text.append("\n  rows: ").append(edge));
        finding.inJvm().forEach(work -> text.append("\n  jvm: ").append(work));
        return text.append('\n').toString();
    }

    static String summary(List<Finding> findings) {
        long nativeJobs = count(findings, Status.NATIVE);
        return "Native: %d of %d jobs. Errors: %d. Statements left out: %d."
                .formatted(
                        nativeJobs,
                        nativeJobs + count(findings, Status.FALLBACK),
                        count(findings, Status.ERROR),
                        count(findings, Status.SKIPPED));
    }

    static String json(List<Finding> findings) {
        ObjectNode report = JsonNodeFactory.instance.objectNode();
        ArrayNode list = report.putArray("findings");
        findings.forEach(finding -> write(finding, list.addObject()));
        ObjectNode summary = report.putObject("summary");
        for (Status status : Status.values()) {
            summary.put(status.word(), count(findings, status));
        }
        return report.toPrettyString();
    }

    static long count(List<Finding> findings, Status status) {
        return findings.stream().filter(finding -> finding.status() == status).count();
    }

    private static void write(Finding finding, ObjectNode json) {
        json.put("file", finding.file().toString()).put("line", finding.line());
        json.put("status", finding.status().word()).put("message", finding.message());
        ArrayNode reasons = json.putArray("reasons");
        for (String reason : finding.reasons()) {
            reasons.addObject().put("reason", reason).put("change", Advice.on(reason));
        }
        finding.rowEdges().forEach(json.putArray("rows")::add);
        finding.inJvm().forEach(json.putArray("jvm")::add);
    }
}
