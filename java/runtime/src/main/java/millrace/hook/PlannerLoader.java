package millrace.hook;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import millrace.runtime.OwnClasses;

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
        byte[] bytes = OwnClasses.bytesOf(name);
        return defineClass(name, bytes, 0, bytes.length);
    }
}
