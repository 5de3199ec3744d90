package millrace.runtime.functions;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.TimeZone;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** What kernels ask this JVM about zones and calendars. */
final class TimeFacts {
    private TimeFacts() {}

    static byte[] answer(String topic, String subject) {
        return text(topic, subject).getBytes(StandardCharsets.UTF_8);
    }

    private static String text(String topic, String subject) {
        switch (topic) {
            case "time/zone-name":
                return TimeZone.getTimeZone(ZoneId.of(subject)).getID();
            case "time/zone":
                return rules(TimeZone.getTimeZone(subject)).toString();
            default:
                throw new IllegalArgumentException("No such topic: " + topic);
        }
    }

    private static ObjectNode rules(TimeZone zone) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.set("modern", ZoneJson.of(ZoneJson.idOf(zone)));
        return json.set("classic", ZoneJson.classic(zone));
    }
}
