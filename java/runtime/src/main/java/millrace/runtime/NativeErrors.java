package millrace.runtime;

import java.nio.charset.StandardCharsets;

/** Makes the Java exception for a C++ one. Called by jni/guard.cc. */
public final class NativeErrors {
    /** Asks the caller of a native method to throw what its own callback caught. */
    public static final class CallbackFailed extends RuntimeException {
        public CallbackFailed(String message) {
            super(message);
        }
    }

    private NativeErrors() {}

    static Throwable create(String className, byte[] utf8Message)
            throws ReflectiveOperationException {
        String message = new String(utf8Message, StandardCharsets.UTF_8);
        Class<? extends Throwable> type = Class.forName(className).asSubclass(Throwable.class);
        try {
            return type.getConstructor(String.class).newInstance(message);
        } catch (NoSuchMethodException e) {
            // The form of Flink's EnforcerException: a format and its argument.
            return type.getConstructor(String.class, String.class).newInstance("%s", message);
        }
    }
}
