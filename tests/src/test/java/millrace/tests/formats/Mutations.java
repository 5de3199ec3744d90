package millrace.tests.formats;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** Seeded damage to messages. */
public final class Mutations {
    private static final byte[] TELLING_BYTES =
            "\"\\,;:{}[]#' \t\r\n019-+.eEnT\0\1\2\u007f\u0080\u00c3\u00ed\u00ff"
                    .getBytes(StandardCharsets.ISO_8859_1);

    private Mutations() {}

    /** So many of the messages, each with bytes changed, added, dropped, moved or cut off. */
    public static List<byte[]> of(List<byte[]> messages, int count, long seed) {
        List<byte[]> originals = messages.stream().filter(Objects::nonNull).toList();
        Random random = new Random(seed);
        List<byte[]> damaged = new ArrayList<>();
        while (damaged.size() < count) {
            byte[] message = originals.get(random.nextInt(originals.size()));
            do {
                message = mutate(message, originals.get(random.nextInt(originals.size())), random);
            } while (random.nextInt(4) == 0);
            damaged.add(message);
        }
        return damaged;
    }

    private static byte[] mutate(byte[] message, byte[] other, Random random) {
        int at = random.nextInt(message.length + 1);
        int dropped = 1;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(message, 0, at);
        switch (random.nextInt(8)) {
            case 0 -> out.write(at < message.length ? message[at] ^ (1 << random.nextInt(8)) : 0);
            case 1 -> out.write(random.nextInt(256));
            case 2, 3, 4 -> {
                out.write(TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]);
                dropped = random.nextInt(2);
            }
            case 5 -> dropped = 1 + random.nextInt(8);
            case 6 -> dropped = message.length;
            default -> {
                int from = random.nextInt(other.length + 1);
                out.write(other, from, Math.min(random.nextInt(32), other.length - from));
                dropped = random.nextBoolean() ? 0 : random.nextInt(32);
            }
        }
        int rest = Math.min(at + dropped, message.length);
        out.write(message, rest, message.length - rest);
        return out.toByteArray();
    }
}
