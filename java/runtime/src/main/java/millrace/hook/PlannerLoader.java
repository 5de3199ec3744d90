package millrace.hook;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Flink hides its planner in a class loader of its own, where a jar in lib/ cannot see it. This
 * child of that loader defines millrace.planner.*, and shares the rest of millrace.* with the jar.
 */
final class PlannerLoader extends ClassLoader {
    private static final ClassLoader HOME = PlannerLoader.class.getClassLoader();
    private static final Map<ClassLoader, PlannerLoader> BY_PARENT = new ConcurrentHashMap<>();

    private PlannerLoader(ClassLoader flinkPlannerLoader) {
        super(flinkPlannerLoader);
    }

    static ClassLoader below(ClassLoader flinkPlannerLoader) {
        return BY_PARENT.computeIfAbsent(flinkPlannerLoader, PlannerLoader::new);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        if (!name.startsWith("millrace.planner.")) {
            return name.startsWith("millrace.")
                    ? HOME.loadClass(name)
                    : super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = HOME.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
