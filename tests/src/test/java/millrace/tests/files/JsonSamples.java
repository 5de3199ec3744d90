package millrace.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded lines of JSON with every type that is decoded natively, and with damage. */
final class JsonSamples {
    static final String COLUMNS =
            """
            id INT, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i64 BIGINT, f FLOAT, d DOUBLE,
            narrow DECIMAL(5, 2), wide DECIMAL(38, 10), s STRING, c CHAR(3), dt DATE, t TIME(3),
            ts TIMESTAMP(3), ts9 TIMESTAMP(9), ltz TIMESTAMP_LTZ(6),
            r ROW<x INT, `é y` ROW<s STRING>>, a ARRAY<STRING>,
            rs ARRAY<ROW<w DECIMAL(38, 10), ts TIMESTAMP(9), bs ARRAY<BOOLEAN>>>,
            m MAP<STRING, DECIMAL(38, 10)>
            """;

    private static final String[] ODD_VALUES =
            """
            "1" | " 2 " | 1.5 | -0 | -0.0 | 1e400 | 1e-400 | 99999999999999999999 | 300 | true | {} \
            | [] | [1] | {"x":1,"x":2} | "\\ud83d" | "\t" | "2021-02-29" | "24:00:00" | 01 | NaN \
            | "2020-01-01 00:00" | "2020-02-30 00:00:00" | 1.00000017881393432617187499 | 999.995\
            """
                    .split(" \\| ");
    private static final byte[] DAMAGE = "\"\\{}[],:0-.e \r\0ét".getBytes(UTF_8);

    private final Random random = new Random(7);
    private final String timeSeparator;

    JsonSamples(String timestampFormat) {
        timeSeparator = timestampFormat.equals("SQL") ? " " : "T";
    }

    /** About half of the lines are sound. */
    byte[] lines(int count) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int id = 0; id < count; id++) {
            String line = line(id);
            byte[] bytes = (id % 97 == 0 ? "[" + line + "," + line + "]" : line).getBytes(UTF_8);
            if (random.nextInt(4) == 0) {
                bytes[random.nextInt(bytes.length)] = DAMAGE[random.nextInt(DAMAGE.length)];
            }
            text.writeBytes(bytes);
            text.writeBytes(pick("\n", "\n", "\n", "\r\n", " \n\n").getBytes(UTF_8));
        }
        return text.toByteArray();
    }

    private String line(int id) {
        List<String> members = new ArrayList<>(List.of("\"id\":" + id));
        add(members, "b", random.nextBoolean());
        add(members, "i8", (byte) random.nextInt());
        add(members, "i16", (short) random.nextInt());
        add(members, "i64", random.nextLong() >> random.nextInt(64));
        add(members, "f", number(30));
        add(members, "d", number(300));
        add(members, "narrow", pick("1E+2", "-0.005", "" + random.nextInt(999_000) / 1000.0));
        add(members, "wide", number(8));
        add(members, "s", text());
        add(members, "c", text());
        add(members, "dt", '"' + date() + '"');
        add(members, "t", '"' + time() + '"');
        add(members, "ts", timestamp(""));
        add(members, "ts9", timestamp(""));
        add(members, "ltz", timestamp("Z"));
        add(members, "unknown", pick(text(), "[{\"id\":[1e5,null]},{}]"));
        add(members, "r", "{\"x\":1,\"" + pick("é y", "\\u00e9 y") + "\":{\"s\":" + text() + "}}");
        add(members, "a", list("[]", 40, () -> pick(text(), "null")));
        add(members, "rs", list("[]", 3, () -> pick(element(), element(), "{}", "null")));
        add(members, "m", list("{}", 30, () -> "\"é" + random.nextInt(5000) + "\":" + number(8)));
        if (random.nextInt(4) == 0) {
            Collections.shuffle(members, random);
        }
        return "{" + String.join(pick(",", ", "), members) + "}";
    }

    private void add(List<String> members, String name, Object value) {
        int dice = random.nextInt(100);
        if (dice >= 5) {
            Object chosen = dice == 5 ? pick(ODD_VALUES) : dice < 12 ? "null" : value;
            members.add('"' + name + pick("\":", "\":", "\" : ") + chosen);
        }
    }

    private String element() {
        return "{\"w\":%s,\"ts\":%s,\"bs\":[true,null]}".formatted(number(8), timestamp(""));
    }

    private String list(String brackets, int limit, Supplier<String> item) {
        return Stream.generate(item)
                .limit(random.nextInt(limit))
                .collect(Collectors.joining(",", brackets.substring(0, 1), brackets.substring(1)));
    }

    private String number(int exponents) {
        String whole = pick("", "-") + (1 + random.nextInt(100_000));
        String fraction = pick("", "." + digits(1 + random.nextInt(20)));
        return whole + fraction + pick("", pick("e", "E+", "e-") + random.nextInt(exponents));
    }

    private String text() {
        Supplier<String> piece =
                () ->
                        pick(
                                "a",
                                "bcdefgh",
                                " ",
                                "é",
                                "😀",
                                "\\n",
                                "\\\"",
                                "\\u0000",
                                "\\ud83d\\ude00");
        return Stream.generate(piece)
                .limit(random.nextInt(6))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private String timestamp(String zone) {
        return '"' + date() + timeSeparator + time() + zone + '"';
    }

    private String date() {
        return "%s-%02d-%02d".formatted(digits(4), 1 + random.nextInt(12), 1 + random.nextInt(28));
    }

    private String time() {
        return "%02d:%02d:%02d"
                        .formatted(random.nextInt(24), random.nextInt(60), random.nextInt(60))
                + pick("", "." + digits(1 + random.nextInt(9)));
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(String::valueOf).collect(Collectors.joining());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
