package millrace.files;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.flink.util.ExceptionUtils;

/** Calls a method that one of Flink's classes keeps to itself. */
final class PrivateMethod {
    private PrivateMethod() {}

    /** Throws what the method throws. Requires: it has no overloads. */
    static Object call(Object target, String name, Object... arguments) throws IOException {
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
}
