package millrace.runtime.functions;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.MalformedURLException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;

/** What kernels ask this JVM about characters. character_table.h has the form of a page. */
final class TextFacts {
    private static final int PAGE_SIZE = 256;
    private static final int ENTRY_SIZE = 8;
    private static final byte[] NONE = {};
    private static final String ENCODE = "text/encode/";
    private static final String DECODE = "text/decode/";

    /** The kinds of charsets.cc: 0 for any other, these from 1 on, and then the two of tables. */
    private static final List<Charset> UNICODE = List.of(UTF_8, UTF_16, UTF_16BE, UTF_16LE);

    /** Charsets of several bytes in which no character depends on its neighbours. */
    private static final Set<String> STATELESS =
            Set.of(
                    "Big5",
                    "EUC-JP",
                    "EUC-KR",
                    "GB18030",
                    "GB2312",
                    "GBK",
                    "Shift_JIS",
                    "windows-31j",
                    "x-windows-949",
                    "x-windows-950");

    private TextFacts() {}

    static byte[] answer(String topic, String subject) {
        if (topic.startsWith(ENCODE)) {
            Charset charset = Charset.forName(topic.substring(ENCODE.length()));
            return page(subject, code -> Character.toString(code).getBytes(charset));
        }
        if (topic.startsWith(DECODE)) {
            Charset charset = Charset.forName(topic.substring(DECODE.length()));
            return page(subject, code -> decoded(code, charset));
        }
        switch (topic) {
            case "text/upper":
                return page(subject, code -> mapped(code, true, Locale.getDefault()));
            case "text/lower":
                return page(subject, code -> mapped(code, false, Locale.getDefault()));
            case "text/english-upper":
                return page(subject, code -> mapped(code, true, Locale.US));
            case "text/classes":
                return page(subject, TextFacts::classes);
            case "text/charset":
                return new byte[] {(byte) kindOfCharset(subject)};
            case "text/default-charset":
                return Charset.defaultCharset().name().getBytes(UTF_8);
            case "text/protocol":
                return hasHandler(subject) ? subject.getBytes(UTF_8) : NONE;
            default:
                throw new IllegalArgumentException("No such topic: " + topic);
        }
    }

    private static byte[] page(String number, IntFunction<byte[]> entryOf) {
        int first = Integer.parseInt(number) * PAGE_SIZE;
        byte[] page = new byte[PAGE_SIZE * ENTRY_SIZE];
        for (int i = 0; i < PAGE_SIZE; i++) {
            byte[] entry = entryOf.apply(first + i);
            if (entry.length < ENTRY_SIZE) {
                System.arraycopy(entry, 0, page, i * ENTRY_SIZE, entry.length);
                page[(i + 1) * ENTRY_SIZE - 1] = (byte) entry.length;
            }
        }
        return page;
    }

    /** Nothing for the letters whose case depends on their neighbours: SpecialCasing.txt. */
    private static byte[] mapped(int code, boolean upper, Locale locale) {
        boolean mindsDots = Set.of("az", "lt", "tr").contains(locale.getLanguage());
        if ((mindsDots && "IiJ\u012E\u0307".indexOf(code) >= 0) || (!upper && code == '\u03A3')) {
            return NONE;
        }
        String letter = Character.toString(code);
        return (upper ? letter.toUpperCase(locale) : letter.toLowerCase(locale)).getBytes(UTF_8);
    }

    private static byte[] classes(int code) {
        return new byte[] {
            (byte) Character.digit(code, 16), (byte) (Character.isLetter(code) ? 1 : 0)
        };
    }

    /** The character that one byte, or from 256 on two bytes, stand for. */
    private static byte[] decoded(int code, Charset charset) {
        byte[] bytes =
                code < 256
                        ? new byte[] {(byte) code}
                        : new byte[] {(byte) (code >> 8), (byte) code};
        if (STATELESS.contains(charset.name())) {
            CharsetDecoder decoder = charset.newDecoder();
            if (decoder.decode(ByteBuffer.wrap(bytes), CharBuffer.allocate(4), true).isError()) {
                return NONE;
            }
        }
        return new String(bytes, charset).getBytes(UTF_8);
    }

    private static int kindOfCharset(String name) {
        Charset charset;
        try {
            charset = Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            return 0;
        }
        if (UNICODE.contains(charset)) {
            return 1 + UNICODE.indexOf(charset);
        }
        boolean singleBytes = charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1;
        if (!singleBytes && !STATELESS.contains(charset.name())) {
            return 0;
        }
        byte[] bytes = new byte[128];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) i;
        }
        String ascii = new String(bytes, UTF_8);
        boolean keepsAscii =
                ascii.equals(new String(bytes, charset))
                        && Arrays.equals(ascii.getBytes(charset), bytes);
        return UNICODE.size() + (keepsAscii ? 2 : 1);
    }

    private static boolean hasHandler(String protocol) {
        try {
            new URL(protocol, "", "");
            return true;
        } catch (MalformedURLException unknown) {
            return false;
        }
    }
}
