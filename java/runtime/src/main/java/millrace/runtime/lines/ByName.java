package millrace.runtime.lines;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.util.ExceptionUtils;

/**
 * Calls what has another package or signature in one of Flink's lines, and so cannot be linked.
 * Each call throws what its target throws; any other checked exception comes in an IOException.
 */
public final class ByName {
    private ByName() {}

    /** As {@code user} sees it: the planner's classes are hidden from the runtime's. */
    public static Class<?> type(String name, Class<?> user) {
        try {
            return Class.forName(name, true, user.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("This Flink has no " + name + ".", e);
        }
    }

    public static Object create(Class<?> type, Object... arguments) throws IOException {
        return unwrapping(() -> ConstructorUtils.invokeConstructor(type, arguments));
    }

    public static Object call(Object target, String method, Object... arguments)
            throws IOException {
        return unwrapping(() -> MethodUtils.invokeMethod(target, method, arguments));
    }

    public static Object callStatic(Class<?> type, String method, Object... arguments)
            throws IOException {
        return unwrapping(() -> MethodUtils.invokeStaticMethod(type, method, arguments));
    }

    /** As {@code instanceof}, for a class that may be absent. It must not be an interface. */
    public static boolean isA(Object value, String simpleName) {
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().startsWith("org.apache.flink.")
                    && type.getName().endsWith("." + simpleName)) {
                return true;
            }
        }
        return false;
    }

    private static Object unwrapping(Callable<Object> call) throws IOException {
        try {
            return call.call();
        } catch (InvocationTargetException e) {
            ExceptionUtils.rethrowIOException(e.getCause());
            throw new AssertionError(e);
        } catch (Exception e) {
            throw new IllegalStateException("Millrace does not fit this build of Flink.", e);
        }
    }
}
