package millrace.planner;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.TimeZone;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** A time zone as functions/time_zone.h reads it. */
final class ZoneJson {
    /** The calendar repeats after 400 years, so recurring rules are written out for a few more. */
    private static final int RULE_YEARS = 403;

    private ZoneJson() {}

    static ObjectNode of(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant time = Instant.ofEpochMilli(Long.MIN_VALUE);
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("firstOffset", rules.getOffset(time).getTotalSeconds() * 1000);
        json.put("recurs", !rules.getTransitionRules().isEmpty());
        json.put("daylightSaving", TimeZone.getTimeZone(zone).useDaylightTime());
        ArrayNode changes = json.putArray("changes");
        int count = rules.getTransitions().size() + RULE_YEARS * rules.getTransitionRules().size();
        for (int i = 0; i < count; i++) {
            ZoneOffsetTransition change = rules.nextTransition(time);
            time = change.getInstant();
            changes.addArray()
                    .add(time.toEpochMilli())
                    .add(change.getOffsetAfter().getTotalSeconds() * 1000);
        }
        return json;
    }
}
