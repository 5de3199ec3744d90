package millrace.runtime.functions;

import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.WeekFields;
import java.time.zone.ZoneRules;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** What kernels ask this JVM about zones and calendars. */
final class TimeFacts {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private TimeFacts() {}

    static byte[] answer(String topic, String subject) {
        return find(topic, subject).toString().getBytes(StandardCharsets.UTF_8);
    }

    private static Object find(String topic, String subject) {
        switch (topic) {
            case "time/zone-name":
                return TimeZone.getTimeZone(ZoneId.of(subject)).getID();
            case "time/default-zone":
                return TimeZone.getDefault().getID();
            case "time/zone":
                return rules(TimeZone.getTimeZone(subject));
            case "time/standard-time":
                return ZoneJson.standard(TimeZone.getTimeZone(subject));
            case "time/zone-id":
                return zoneById(subject);
            case "time/locale":
                return locale();
            case "time/names":
                return new TimeNames(subject).names();
            case "time/mention":
                return new TimeNames(subject).mention();
            default:
                throw new IllegalArgumentException("No such topic: " + topic);
        }
    }

    private static JsonNode rules(TimeZone zone) {
        ObjectNode json = JSON.objectNode();
        json.set("modern", ZoneJson.of(ZoneJson.idOf(zone)));
        return json.set("classic", ZoneJson.classic(zone));
    }

    /** A fixed offset, a name for "time/zone", or null. */
    private static JsonNode zoneById(String id) {
        try {
            ZoneRules rules = ZoneId.of(id).getRules();
            return rules.isFixedOffset()
                    ? JSON.numberNode(rules.getOffset(Instant.EPOCH).getTotalSeconds() * 1000)
                    : JSON.textNode(id);
        } catch (DateTimeException e) {
            return JSON.nullNode();
        }
    }

    private static JsonNode locale() {
        SimpleDateFormat format = new SimpleDateFormat("y");
        Calendar calendar = format.getCalendar();
        WeekFields weeks = WeekFields.of(Locale.getDefault(Locale.Category.FORMAT));
        ObjectNode json = JSON.objectNode();
        json.putObject("modernWeeks")
                .put("firstWeekday", weeks.getFirstDayOfWeek().ordinal())
                .put("leastDays", weeks.getMinimalDaysInFirstWeek());
        json.putObject("classicWeeks")
                .put(
                        "firstWeekday",
                        Math.floorMod(calendar.getFirstDayOfWeek() - Calendar.MONDAY, 7))
                .put("leastDays", calendar.getMinimalDaysInFirstWeek());
        calendar.setTime(format.get2DigitYearStart());
        json.put("centuryStart", calendar.getTimeInMillis());
        json.put("centuryStartYear", calendar.get(Calendar.YEAR));

        boolean isDecimal = format.getNumberFormat() instanceof DecimalFormat;
        DecimalFormat numbers =
                isDecimal ? (DecimalFormat) format.getNumberFormat() : new DecimalFormat();
        DecimalFormatSymbols symbols = numbers.getDecimalFormatSymbols();
        json.put("plain", isDecimal && isPlain(numbers) && isPlain(calendar));
        json.put("minus", numbers.getNegativePrefix());
        json.put("exponent", symbols.getExponentSeparator());
        json.put("notANumber", symbols.getNaN());
        json.put("infinity", symbols.getInfinity());
        ArrayNode zeros = json.putArray("foreignZeros");
        for (int c = 0x80; c <= Character.MAX_VALUE; c++) {
            if (Character.digit(c, 10) == 0) {
                zeros.add(c);
            }
        }
        return json;
    }

    private static boolean isPlain(DecimalFormat numbers) {
        return numbers.getDecimalFormatSymbols().getZeroDigit() == '0'
                && numbers.getPositivePrefix().isEmpty()
                && numbers.getPositiveSuffix().isEmpty()
                && numbers.getNegativeSuffix().isEmpty();
    }

    private static boolean isPlain(Calendar calendar) {
        return calendar.getClass() == GregorianCalendar.class
                && ((GregorianCalendar) calendar)
                        .getGregorianChange()
                        .equals(new GregorianCalendar().getGregorianChange());
    }
}
