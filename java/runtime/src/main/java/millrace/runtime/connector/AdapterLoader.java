package millrace.runtime.connector;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import millrace.runtime.OwnClasses;

/**
 * Defines our adapters where they see a connector's classes. Those may be in a job's jar, which
 * nothing in Flink's lib folder sees. An adapter is any class of a package millrace.NAME.adapter.
 * It has no native method, and only other adapters name it.
 */
public final class AdapterLoader extends ClassLoader {
    private static final Pattern ADAPTER = Pattern.compile("millrace\\.\\w+\\.adapter\\..+");
    private static final ClassLoader HOME = AdapterLoader.class.getClassLoader();

    /** A value is weak too, since it refers to its key. */
    private static final Map<ClassLoader, WeakReference<AdapterLoader>> CHILDREN =
            new WeakHashMap<>();

    static {
        registerAsParallelCapable();
    }

    private AdapterLoader(ClassLoader connector) {
        super(connector);
    }

    /** A loader that sees all that {@code connector} does, and has adapters that see the same. */
    public static synchronized ClassLoader below(ClassLoader connector) {
        if (connector instanceof AdapterLoader) {
            return connector;
        }
        WeakReference<AdapterLoader> known = CHILDREN.get(connector);
        AdapterLoader child = known == null ? null : known.get();
        if (child == null) {
            child = new AdapterLoader(connector);
            CHILDREN.put(connector, new WeakReference<>(child));
        }
        return child;
    }

    /** Calls an adapter's public constructor without parameters. */
    public static <T> T instantiate(String className, Class<T> type, ClassLoader connector) {
        try {
            return type.cast(below(connector).loadClass(className).getConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The adapter " + className + " did not load.", e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!ADAPTER.matcher(name).matches()) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    /** For a connector in a loader that does not see our jar. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return HOME.loadClass(name);
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        byte[] code = OwnClasses.bytesOf(name);
        return defineClass(name, code, 0, code.length);
    }
}
