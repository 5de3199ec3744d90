package millrace.cli.nexmark;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * ASCII texts in one array, handed out as views.
 *
 * <p>Each view is a fresh object. A shared one would remember its conversion to a String, and so
 * spare an engine work that a real source does not.
 */
final class TextPool {
    private final MemorySegment[] bytes;
    private final int[] starts;

    TextPool(List<String> texts) {
        byte[] joined = String.join("", texts).getBytes(StandardCharsets.US_ASCII);
        bytes = new MemorySegment[] {MemorySegmentFactory.wrap(joined)};
        starts = new int[texts.size() + 1];
        for (int i = 0; i < texts.size(); i++) {
            starts[i + 1] = starts[i] + texts.get(i).length();
        }
    }

    BinaryStringData get(int index) {
        return BinaryStringData.fromAddress(
                bytes, starts[index], starts[index + 1] - starts[index]);
    }

    BinaryStringData anyText(Dice dice) {
        return get(dice.below(starts.length - 1));
    }

    /** {@code length} characters from anywhere in the pool. */
    BinaryStringData anySlice(Dice dice, int length) {
        int start = dice.below(starts[starts.length - 1] - length);
        return BinaryStringData.fromAddress(bytes, start, length);
    }
}
