package millrace.lab.engine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Janino tries each prefix of each name as a class, and a miss searches all jars. */
final class RememberingLoader extends ClassLoader {
    private final Map<String, ClassNotFoundException> misses = new ConcurrentHashMap<>();

    RememberingLoader() {
        super(RememberingLoader.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassNotFoundException miss = misses.get(name);
        if (miss != null) {
            throw miss;
        }
        try {
            return getParent().loadClass(name);
        } catch (ClassNotFoundException e) {
            // Generated code has ever new names, such as result$12.
            if (misses.size() > 20_000) {
                misses.clear();
            }
            misses.put(name, e);
            throw e;
        }
    }
}
