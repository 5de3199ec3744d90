package millrace.cli;

import java.lang.reflect.InvocationTargetException;
import org.apache.flink.table.api.ValidationException;

/**
 * Has Millrace's jar check an option when it is set. This module is built without that jar, because
 * the benchmark also runs it on stock Flink.
 */
final class OptionCheck {
    private OptionCheck() {}

    static void check(String key, String value) {
        if (!key.startsWith("millrace.")) {
            return;
        }
        try {
            Class.forName("millrace.runtime.MillraceOptions")
                    .getMethod("check", String.class, String.class)
                    .invoke(null, key, value);
        } catch (ClassNotFoundException withoutTheJar) {
            // Nothing reads the option.
        } catch (InvocationTargetException e) {
            throw new ValidationException(e.getCause().getMessage());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Millrace's jar is of another build.", e);
        }
    }
}
