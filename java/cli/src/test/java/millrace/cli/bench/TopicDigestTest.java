package millrace.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class TopicDigestTest {
    private static final String A = "{\"n\":1}";
    private static final String B = "{\"n\":2}";

    @Test
    void appendedMessagesCountByTheirBytesInAnyOrder() {
        assertThat(digest("q0", A, B)).isEqualTo(digest("q0", B, A));
        assertThat(
                        List.of(
                                digest("q0", A, B),
                                digest("q0", A, A),
                                digest("q0", B, B),
                                digest("q0", A, B, B),
                                digest("q0", A, "{\"n\": 2}")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theLastUpsertOfAKeyCountsAndATombstoneDeletes() {
        assertThat(digest("q4", "x=" + B, "y=" + B, "z=" + A, "x=" + A, "z="))
                .isEqualTo(digest("q0", A, B));
    }

    @Test
    void aDeletionTakesItsRowAway() {
        String deleteB = "{\"before\":" + B + ",\"after\":null,\"op\":\"d\"}";
        assertThat(digest("q5", creation(B), creation(A), deleteB)).isEqualTo(digest("q0", A));
        assertThatIllegalArgumentException().isThrownBy(() -> digest("q5", A));
    }

    @Test
    void aResultThatFollowsTheClockCountsByItsTotal() {
        assertThat(digest("q12", "{\"bidder\":7,\"bids\":12,\"a\":1}", "{\"bids\":30}"))
                .isEqualTo(digest("q12", "{\"bids\":42}"))
                .startsWith("42 rows");
    }

    private static String creation(String row) {
        return "{\"before\":null,\"after\":" + row + ",\"op\":\"c\"}";
    }

    /** A message is a value, or key=value, where nothing stands for null. */
    private static String digest(String query, String... messages) {
        TopicDigest digest = new TopicDigest(Query.named(query));
        for (String message : messages) {
            int cut = message.indexOf('=');
            digest.accept(bytes(message.substring(0, cut + 1)), bytes(message.substring(cut + 1)));
        }
        return digest.toString();
    }

    private static byte[] bytes(String text) {
        return text.isEmpty() ? null : text.getBytes(UTF_8);
    }
}
