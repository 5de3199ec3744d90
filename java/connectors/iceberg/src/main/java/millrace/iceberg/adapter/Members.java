package millrace.iceberg.adapter;

import java.lang.reflect.Method;
import millrace.runtime.PrivateField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;

/**
 * Finds what Iceberg keeps private, and the classes of parquet-java, which its runtime jar
 * relocates and its thin jars do not. What is missing {@link Declined declines} the table.
 */
final class Members {
    private Members() {}

    /** By its name below org.apache.iceberg. */
    static Class<?> iceberg(String name) {
        return load("org.apache.iceberg." + name);
    }

    /** By its name below org.apache.parquet. */
    static Class<?> parquet(String name) {
        Method convert = method(ParquetSchemaUtil.class, "convert", Schema.class, String.class);
        return load(convert.getReturnType().getName().replace("schema.MessageType", name));
    }

    static PrivateField field(Class<?> owner, String name) {
        try {
            return new PrivateField(owner, name);
        } catch (IllegalStateException e) {
            throw missing(owner.getSimpleName() + "." + name);
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T read(Object target, String name) {
        return (T) field(target.getClass(), name).get(target);
    }

    static Method method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw missing(owner.getSimpleName() + "." + name);
        }
    }

    static Object create(Class<?> type) {
        try {
            return type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw missing("constructor of " + type.getSimpleName());
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Schema.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw missing(name);
        }
    }

    private static Declined missing(String member) {
        return new Declined("this Iceberg connector has no " + member);
    }
}
