package millrace.runtime.functions;

/** Answers Host::CallMath. */
public final class JvmMath {
    private JvmMath() {}

    public static void apply(int function, long values, long others, int count) {
        throw new IllegalArgumentException("No such function: " + function);
    }
}
