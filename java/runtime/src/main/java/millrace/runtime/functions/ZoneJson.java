package millrace.runtime.functions;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** A time zone as functions/time/time_zone.h reads it. */
public final class ZoneJson {
    /** The calendar repeats after 400 years, so recurring rules are written out for a few more. */
    private static final int RULE_YEARS = 403;

    // java.util.TimeZone knows no change before 1900, and has only recurring ones after 2100.
    private static final long FIRST_PROBE = Instant.parse("1899-01-01T00:00:00Z").toEpochMilli();
    private static final long ONLY_RECURRING = Instant.parse("2102-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_PROBE = Instant.parse("2504-01-01T00:00:00Z").toEpochMilli();
    private static final long PROBE_STEP = Duration.ofDays(20).toMillis();

    private ZoneJson() {}

    /** The rules of java.time. */
    public static ObjectNode of(ZoneId zone) {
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

    /** UTC stands in for an offset beyond 18 hours, which only java.util.TimeZone can have. */
    static ZoneId idOf(TimeZone zone) {
        try {
            return zone.toZoneId();
        } catch (DateTimeException e) {
            return ZoneOffset.UTC;
        }
    }

    /** The rules of java.util.TimeZone. */
    public static ObjectNode classic(TimeZone zone) {
        return probed(zone, zone::getOffset);
    }

    /** The same without daylight saving. */
    static ObjectNode standard(TimeZone zone) {
        Calendar calendar = new GregorianCalendar(zone);
        return probed(
                zone,
                time -> {
                    calendar.setTimeInMillis(time);
                    return calendar.get(Calendar.ZONE_OFFSET);
                });
    }

    /** TimeZone does not list its changes. Most are those of java.time; bisection finds others. */
    private static ObjectNode probed(TimeZone zone, LongToIntFunction offsets) {
        int offset = offsets.applyAsInt(FIRST_PROBE);
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("classic", true).put("firstOffset", offset);
        json.put("daylightSaving", zone.useDaylightTime());
        ArrayNode changes = json.putArray("changes");
        long lastChange = FIRST_PROBE;
        long steady = FIRST_PROBE;
        for (long probe : probes(idOf(zone).getRules())) {
            while (offsets.applyAsInt(probe) != offset) {
                lastChange = probe;
                while (lastChange - steady > 1) {
                    long middle = steady + (lastChange - steady) / 2;
                    if (offsets.applyAsInt(middle) == offset) {
                        steady = middle;
                    } else {
                        lastChange = middle;
                    }
                }
                offset = offsets.applyAsInt(lastChange);
                changes.addArray().add(lastChange).add(offset);
                steady = lastChange;
            }
            steady = probe;
        }
        return json.put("recurs", lastChange > ONLY_RECURRING);
    }

    private static TreeSet<Long> probes(ZoneRules rules) {
        TreeSet<Long> probes = new TreeSet<>();
        if (rules.isFixedOffset()) {
            return probes;
        }
        for (long time = FIRST_PROBE; time < LAST_PROBE; time += PROBE_STEP) {
            probes.add(time);
        }
        for (ZoneOffsetTransition change : rules.getTransitions()) {
            probes.add(Math.max(change.getInstant().toEpochMilli(), FIRST_PROBE));
        }
        return probes;
    }
}
