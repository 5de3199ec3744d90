package millrace.tests.rigging;

import java.nio.file.Path;
import org.apache.flink.table.functions.ScalarFunction;

/** Returns its argument, unless a {@link Switch} says otherwise. */
public final class RiggedFunction extends ScalarFunction {
    public static final String DECLARATION =
            "CREATE FUNCTION rigged AS '%s'".formatted(RiggedFunction.class.getName());
    public static final String FAILURE = "the test asked this function to fail";

    /** It throws only for one value in five, and so rarely at the start of a batch. */
    public Long eval(String switches, Long value) throws InterruptedException {
        Path folder = Path.of(switches);
        if (Switch.SLOW_DOWN.isOn(folder)) {
            Thread.sleep(40);
        }
        if (value % 5 == 0 && Switch.THROW.take(folder)) {
            throw new IllegalStateException(FAILURE);
        }
        return value;
    }
}
