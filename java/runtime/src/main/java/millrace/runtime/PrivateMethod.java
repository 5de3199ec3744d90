package millrace.runtime;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.flink.util.ExceptionUtils;

/** Calls a method that a class of Flink's or of a connector keeps to itself. */
public final class PrivateMethod {
    private PrivateMethod() {}

    /** Throws what the method throws. Requires: it has no overloads. */
    public static Object call(Object target, String name, Object... arguments) throws IOException {
        for (Method method : target.getClass().getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    ExceptionUtils.rethrowIOException(e.getCause());
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        throw new IllegalStateException(
                "this Flink's " + target.getClass().getName() + " has no " + name);
    }

    /**
     * Throws what the method throws, a checked exception within a RuntimeException. Requires: the
     * method has been made accessible.
     */
    @SuppressWarnings("unchecked")
    public static <T> T invoke(Method method, Object target, Object... arguments) {
        try {
            return (T) method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            ExceptionUtils.rethrow(e.getCause());
            throw new AssertionError(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
