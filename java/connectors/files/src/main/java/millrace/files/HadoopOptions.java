package millrace.files;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;

/**
 * The Hadoop configuration of one of flink-parquet's objects: the table's {@code parquet.*} options
 * over Hadoop's own files. Hadoop parses the values.
 */
final class HadoopOptions {
    final Object configuration;

    /** The field holds a SerializableConfiguration. */
    HadoopOptions(Object owner, String field) {
        Object wrapper = PrivateField.read(owner, field, Object.class);
        configuration = PrivateField.read(wrapper, "conf", Object.class);
    }

    /** The fallback may be null. */
    String text(String key, String fallback) {
        return (String) call("get", key, String.class, fallback);
    }

    int number(String key, int fallback) {
        return (Integer) call("getInt", key, int.class, fallback);
    }

    boolean flag(String key, boolean fallback) {
        return (Boolean) call("getBoolean", key, boolean.class, fallback);
    }

    /** A reason for EXPLAIN, if one of these is set. */
    Optional<String> refusal(List<String> unsupported) {
        return unsupported.stream()
                .filter(key -> text(key, null) != null)
                .findFirst()
                .map(key -> "the option " + key + " is set");
    }

    private Object call(String method, String key, Class<?> type, Object fallback) {
        try {
            return configuration
                    .getClass()
                    .getMethod(method, String.class, type)
                    .invoke(configuration, key, fallback);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(key + ": " + e.getCause().getMessage(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Hadoop's Configuration has no " + method, e);
        }
    }
}
