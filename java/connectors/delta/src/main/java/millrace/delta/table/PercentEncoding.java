package millrace.delta.table;

import static java.nio.charset.StandardCharsets.UTF_8;

/** For URIs and the names of folders. Unlike java.net's, it leaves Unicode as it is composed. */
public final class PercentEncoding {
    private static final String HEX = "0123456789ABCDEF";

    private PercentEncoding() {}

    /** Escapes all but ASCII's letters and digits, "-_." and the characters of {@code kept}. */
    public static String encode(String text, String kept) {
        StringBuilder encoded = new StringBuilder();
        for (byte b : text.getBytes(UTF_8)) {
            if (b > 0
                    && (Character.isLetterOrDigit(b)
                            || "-_.".indexOf(b) >= 0
                            || kept.indexOf(b) >= 0)) {
                encoded.append((char) b);
            } else {
                encoded.append('%').append(HEX.charAt(b >> 4 & 15)).append(HEX.charAt(b & 15));
            }
        }
        return encoded.toString();
    }
}
