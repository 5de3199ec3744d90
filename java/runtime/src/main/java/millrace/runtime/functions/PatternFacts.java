package millrace.runtime.functions;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/** The character classes and cases of this JVM's regular expressions: see unicode_facts.h. */
final class PatternFacts {
    private static final int MAX_CLASSES = 256;
    private static final byte[] INVALID = {'?'};

    // Each answer takes a pass over all of Unicode.
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static byte[] cases;

    private PatternFacts() {}

    static synchronized byte[] answer(String topic, String subject) {
        if (topic.equals("pattern/cases")) {
            if (cases == null) {
                cases = caseMappings();
            }
            return cases;
        }
        if (CLASSES.size() > MAX_CLASSES) {
            CLASSES.clear();
        }
        try {
            return CLASSES.computeIfAbsent(subject, PatternFacts::ranges);
        } catch (PatternSyntaxException e) {
            return INVALID;
        }
    }

    private static byte[] ranges(String pattern) {
        StringBuilder character = new StringBuilder();
        Matcher matcher = Pattern.compile(pattern).matcher(character);
        IntStream.Builder bounds = IntStream.builder();
        boolean inside = false;
        for (int code = 0; code <= Character.MAX_CODE_POINT; code++) {
            character.setLength(0);
            if (matcher.reset(character.appendCodePoint(code)).matches() != inside) {
                bounds.add(inside ? code - 1 : code);
                inside = !inside;
            }
        }
        if (inside) {
            bounds.add(Character.MAX_CODE_POINT);
        }
        return bytes(bounds);
    }

    private static byte[] caseMappings() {
        IntStream.Builder mappings = IntStream.builder();
        for (int code = 0; code <= Character.MAX_CODE_POINT; code++) {
            int upper = Character.toUpperCase(code);
            int folded = Character.toLowerCase(upper);
            if (upper != code || folded != code) {
                mappings.add(code).add(upper).add(folded);
            }
        }
        return bytes(mappings);
    }

    private static byte[] bytes(IntStream.Builder numbers) {
        int[] values = numbers.build().toArray();
        ByteBuffer buffer = ByteBuffer.allocate(values.length * Integer.BYTES);
        buffer.order(ByteOrder.nativeOrder()).asIntBuffer().put(values);
        return buffer.array();
    }
}
