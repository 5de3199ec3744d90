package millrace.runtime.functions;

import java.nio.charset.StandardCharsets;
import java.text.DateFormatSymbols;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The words in patterns of times, as functions/time/time_locale.h reads them. Where a formatter
 * takes them from differs between JVMs, so they are found by trying the formatter.
 */
final class TimeNames {
    private static final LocalDateTime SAMPLE = LocalDateTime.of(2001, 1, 1, 0, 0);
    private static final int ABSENT = -1;
    private static final int UNSURE = -2;
    private static final int[] STYLES = {
        Calendar.ALL_STYLES,
        Calendar.SHORT_FORMAT,
        Calendar.SHORT_STANDALONE,
        Calendar.LONG_FORMAT,
        Calendar.LONG_STANDALONE
    };

    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final Map<String, Integer> parsed =
            new TreeMap<>(
                    Comparator.comparing(String::length, Comparator.reverseOrder())
                            .thenComparing(Comparator.naturalOrder()));
    private final boolean modern;
    private final TimeZone zone;
    private final String pattern;
    private final String text;

    /** The question has a dialect, a zone, a pattern and maybe a text, with a space between. */
    TimeNames(String question) {
        String[] words = question.split(" ", 4);
        modern = words[0].equals("modern");
        zone = TimeZone.getTimeZone(words[1]);
        pattern = words[2];
        text = words.length > 3 ? words[3] : "";
    }

    /** Of the pattern's last field. */
    ObjectNode names() {
        char letter = pattern.charAt(pattern.length() - 1);
        if (letter == 'z') {
            int style = pattern.endsWith("zzzz") ? TimeZone.LONG : TimeZone.SHORT;
            json.putArray("printed")
                    .add(zone.getDisplayName(false, style, locale()))
                    .add(zone.getDisplayName(true, style, locale()));
        } else if (modern) {
            addModernNames(fieldOf(letter));
        } else {
            addClassicNames(fieldOf(letter));
        }
        ArrayNode pairs = json.putArray("parsed");
        parsed.forEach((name, value) -> pairs.addArray().add(name).add(value));
        return json;
    }

    /** Of the zone that the text begins with. */
    ObjectNode mention() {
        ParsePosition position = new ParsePosition(0);
        try {
            if (!(modern ? addModernZone(position) : addClassicZone(position))) {
                return json.put("size", ABSENT);
            }
        } catch (RuntimeException e) {
            return json.put("size", UNSURE);
        }
        String mention = text.substring(0, position.getIndex());
        return json.put("size", mention.getBytes(StandardCharsets.UTF_8).length);
    }

    private static TemporalField fieldOf(char letter) {
        switch (letter) {
            case 'G':
                return ChronoField.ERA;
            case 'Q':
            case 'q':
                return IsoFields.QUARTER_OF_YEAR;
            case 'M':
            case 'L':
                return ChronoField.MONTH_OF_YEAR;
            case 'a':
                return ChronoField.AMPM_OF_DAY;
            case 'B':
                return ChronoField.MINUTE_OF_DAY;
            default:
                return ChronoField.DAY_OF_WEEK;
        }
    }

    private List<String> addPrinted(TemporalField field, Function<LocalDateTime, String> print) {
        List<String> names = new ArrayList<>();
        for (int value = 0; value <= field.range().getMaximum(); value++) {
            boolean exists = field.range().isValidValue(value);
            names.add(exists ? print.apply(SAMPLE.with(field, value)) : "");
        }
        names.forEach(json.putArray("printed")::add);
        return names;
    }

    private void addModernNames(TemporalField field) {
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern);
        for (String name : addPrinted(field, formatter::format)) {
            TemporalAccessor fields = formatter.parseUnresolved(name, new ParsePosition(0));
            if (!name.isEmpty() && fields != null && fields.isSupported(field)) {
                parsed.put(name, (int) fields.getLong(field));
            }
        }
    }

    private void addClassicNames(TemporalField field) {
        SimpleDateFormat format = new SimpleDateFormat(pattern);
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        String before = pattern.startsWith("S|") ? "0|" : "";
        addPrinted(
                field,
                time ->
                        format.format(Date.from(time.toInstant(ZoneOffset.UTC)))
                                .substring(before.length()));
        for (String name : classicCandidates()) {
            ParsePosition position = new ParsePosition(0);
            Date date = format.parse(before + name, position);
            if (date != null && position.getIndex() == before.length() + name.length()) {
                LocalDateTime time = LocalDateTime.ofInstant(date.toInstant(), ZoneOffset.UTC);
                // A period such as "noon" counts as that many half days.
                int days = field == ChronoField.AMPM_OF_DAY ? time.getDayOfYear() - 1 : 0;
                parsed.put(fold(name), time.get(field) + 2 * days);
            }
        }
        BitSet letters = new BitSet();
        parsed.keySet().forEach(name -> name.chars().forEach(letters::set));
        ArrayNode folds = json.putArray("folds");
        for (int c = 0x80; c <= Character.MAX_VALUE; c++) {
            if (fold(c) != c && letters.get(fold(c))) {
                folds.addArray().add(c).add(fold(c));
            }
        }
    }

    private static List<String> classicCandidates() {
        List<String> names = new ArrayList<>();
        DateFormatSymbols symbols = DateFormatSymbols.getInstance();
        Collections.addAll(names, symbols.getEras());
        Collections.addAll(names, symbols.getMonths());
        Collections.addAll(names, symbols.getShortMonths());
        Collections.addAll(names, symbols.getWeekdays());
        Collections.addAll(names, symbols.getShortWeekdays());
        Collections.addAll(names, symbols.getAmPmStrings());
        Calendar calendar = Calendar.getInstance();
        for (int field :
                List.of(Calendar.ERA, Calendar.MONTH, Calendar.DAY_OF_WEEK, Calendar.AM_PM)) {
            for (int style : STYLES) {
                Map<String, Integer> found = calendar.getDisplayNames(field, style, locale());
                if (found != null) {
                    names.addAll(found.keySet());
                }
            }
        }
        return names;
    }

    private boolean addModernZone(ParsePosition position) {
        TemporalAccessor fields =
                DateTimeFormatter.ofPattern(pattern).parseUnresolved(text, position);
        if (fields != null && fields.isSupported(ChronoField.OFFSET_SECONDS)) {
            json.put("offset", Math.toIntExact(fields.getLong(ChronoField.OFFSET_SECONDS) * 1000));
        }
        return fields != null;
    }

    private boolean addClassicZone(ParsePosition position) {
        SimpleDateFormat format = new SimpleDateFormat(pattern);
        format.setCalendar(new OffsetRecorder(zone, json));
        boolean found = format.parse(text, position) != null;
        json.put("zone", format.getTimeZone().getID());
        return found;
    }

    private static Locale locale() {
        return Locale.getDefault(Locale.Category.FORMAT);
    }

    private static int fold(int letter) {
        return Character.toLowerCase(Character.toUpperCase(letter));
    }

    private static String fold(String name) {
        StringBuilder folded = new StringBuilder();
        name.codePoints().forEach(letter -> folded.appendCodePoint(fold(letter)));
        return folded.toString();
    }

    /** Notes the offsets that a zone's name prescribes. */
    private static final class OffsetRecorder extends GregorianCalendar {
        private static final long serialVersionUID = 1L;

        private final transient ObjectNode json;

        OffsetRecorder(TimeZone zone, ObjectNode json) {
            super(zone);
            this.json = json;
        }

        @Override
        public void set(int field, int value) {
            if (field == ZONE_OFFSET || field == DST_OFFSET) {
                json.put(field == ZONE_OFFSET ? "offset" : "saving", value);
            }
            super.set(field, value);
        }
    }
}
