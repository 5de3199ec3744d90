package millrace.lab.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Random text. It never has half a surrogate pair, which is a known difference. */
public final class Texts {
    private static final List<String> WORDS =
            List.of(
                    "the",
                    "quick",
                    "Brown",
                    "fox",
                    "Flink",
                    "stream",
                    "a",
                    "of",
                    "auction",
                    "bid",
                    "Portland",
                    "2024",
                    "item",
                    "SQL",
                    "window",
                    "42");
    private static final List<String> WHOLE =
            List.of(
                    "",
                    "",
                    "",
                    " ",
                    "  ",
                    "a",
                    "A",
                    "ab",
                    "abc",
                    "aaa",
                    "abab",
                    " a ",
                    "a,b,,c",
                    "0",
                    "1",
                    "-1",
                    "+5",
                    "1.9",
                    "1e3",
                    "NaN",
                    "true",
                    "FALSE",
                    "null",
                    "2024-02-29",
                    "12:34:56",
                    "1969-12-31 23:59:59.999",
                    "%",
                    "_",
                    "\\",
                    "a.b",
                    "{\"a\":1}",
                    "[1]");
    private static final int[] ASCII =
            "aaabbcABzZ019   ,.-_%/:=&+*'\"\\$^[(?\t\n\r\0\u007f".chars().toArray();

    /**
     * Odd cases, odd spaces and digits, the ends of each UTF-8 length, and what UTF-16 reorders.
     */
    private static final int[] BEYOND_ASCII = {
        0xe9, 0xc9, 0xdf, 0xff, 0xb5, 0x130, 0x131, 0x1c5, 0x3a3, 0x3c2, 0x416, 0x301, 0x80, 0x85,
        0xa0, 0x2003, 0x2028, 0x3000, 0x663, 0xff11, 0x7ff, 0x800, 0x20ac, 0x212a, 0x4e2d, 0x6587,
        0xd7ff, 0xe000, 0xfb01, 0xfffd, 0xffff, 0x10000, 0x10400, 0x1f600, 0x1f600, 0x10ffff
    };

    private static final List<String> INVALID =
            List.of(
                    "80",
                    "bf",
                    "c3",
                    "c080",
                    "e282",
                    "e08080",
                    "eda080",
                    "f09f98",
                    "f4908080",
                    "f8",
                    "ff");

    private Texts() {}

    static String ordinary(Dice dice) {
        StringBuilder text = new StringBuilder(dice.pick(WORDS));
        for (int words = dice.between(1, 6); words > 0; words--) {
            text.append(' ').append(dice.pick(WORDS));
        }
        return text.toString();
    }

    static String boundary(Dice dice, boolean ascii) {
        return switch (dice.nextInt(12)) {
            case 0, 1, 2 -> dice.pick(WHOLE);
            case 3 -> mutate(dice.pick(WHOLE), dice, ascii);
            case 4 ->
                    dice.nextBoolean()
                            ? Long.toString(Numbers.integer(Long.SIZE, dice))
                            : Double.toString(Numbers.real(dice));
            case 5 -> mutate(ordinary(dice), dice, ascii);
            case 6 -> {
                int length = (int) dice.pick(8, 8, 16, 16, 32, 64, 256) + dice.between(-1, 1);
                yield mutate(characters(length, dice, true), dice, ascii);
            }
            case 7 -> characters(dice.between(1, 40), dice, ascii);
            default -> characters(dice.between(1, 5), dice, ascii);
        };
    }

    public static String mutate(String text, Dice dice, boolean ascii) {
        int length = text.codePointCount(0, text.length());
        int first = dice.between(0, length);
        int from = text.offsetByCodePoints(0, first);
        int next = text.offsetByCodePoints(from, Math.min(1, length - first));
        int to = text.offsetByCodePoints(from, dice.between(0, length - first));
        String head = text.substring(0, from);
        return switch (dice.nextInt(8)) {
            case 0 -> head;
            case 1 -> text.substring(from, to);
            case 2 -> head + text.substring(next);
            case 3 -> head + characters(1, dice, ascii) + text.substring(next);
            case 4 -> text.substring(0, next) + text.substring(from);
            case 5 -> dice.nextBoolean() ? " " + text + " " : text.toUpperCase(Locale.ROOT);
            default -> head + characters(1, dice, ascii) + text.substring(from);
        };
    }

    static byte[] corrupt(String text, Dice dice) {
        byte[] bytes = text.getBytes(UTF_8);
        int cut = dice.oneIn(3) ? bytes.length : dice.between(0, bytes.length);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, cut);
        out.writeBytes(HexFormat.of().parseHex(dice.pick(INVALID)));
        out.write(bytes, cut, bytes.length - cut);
        return out.toByteArray();
    }

    private static String characters(int count, Dice dice, boolean ascii) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            int[] alphabet = ascii || !dice.oneIn(3) ? ASCII : BEYOND_ASCII;
            text.appendCodePoint(alphabet[dice.nextInt(alphabet.length)]);
        }
        return text.toString();
    }
}
