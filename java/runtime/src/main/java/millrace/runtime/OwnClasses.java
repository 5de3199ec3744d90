package millrace.runtime;

import java.io.IOException;
import java.io.InputStream;

/** The class files of our jar, for the loaders that define some of them where they see more. */
public final class OwnClasses {
    private OwnClasses() {}

    public static byte[] bytesOf(String className) throws ClassNotFoundException {
        String file = className.replace('.', '/') + ".class";
        try (InputStream in = OwnClasses.class.getClassLoader().getResourceAsStream(file)) {
            if (in == null) {
                throw new ClassNotFoundException(className);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new ClassNotFoundException(className, e);
        }
    }
}
