package millrace.runtime;

import java.lang.reflect.Field;

/**
 * A field of one of Flink's classes that has no accessor. Resolve every field before changing any,
 * so that a Flink that lacks one keeps its plan whole.
 */
public final class PrivateField {
    private final Field field;

    /** Finds the field in {@code owner} or a superclass. */
    public PrivateField(Class<?> owner, String name) {
        field = find(owner, name);
        field.setAccessible(true);
    }

    public static <T> T read(Object target, String name, Class<T> type) {
        return type.cast(new PrivateField(target.getClass(), name).get(target));
    }

    public Class<?> type() {
        return field.getType();
    }

    public Object get(Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    public void set(Object target, Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field find(Class<?> owner, String name) {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return field;
                }
            }
        }
        throw new IllegalStateException("this Flink's " + owner.getName() + " has no " + name);
    }
}
