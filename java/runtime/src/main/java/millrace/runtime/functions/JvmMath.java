package millrace.runtime.functions;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

/** Answers Host::CallMath. The numbers are those of MathFunction in math_function.h. */
public final class JvmMath {
    private static final int EXP = 0;
    private static final int LOG = 1;
    private static final int LOG10 = 2;
    private static final int SIN = 3;
    private static final int COS = 4;
    private static final int TAN = 5;
    private static final int ASIN = 6;
    private static final int ACOS = 7;
    private static final int ATAN = 8;
    private static final int SINH = 9;
    private static final int COSH = 10;
    private static final int TANH = 11;
    private static final int POW = 12;
    private static final int ATAN2 = 13;

    private JvmMath() {}

    /** {@code values} and {@code others} are the addresses of {@code count} doubles each. */
    public static void apply(int function, long values, long others, int count) {
        for (int i = 0; i < count; i++) {
            long offset = (long) i * Double.BYTES;
            double value = UNSAFE.getDouble(values + offset);
            double other = others == 0 ? 0 : UNSAFE.getDouble(others + offset);
            UNSAFE.putDouble(values + offset, compute(function, value, other));
        }
    }

    private static double compute(int function, double value, double other) {
        switch (function) {
            case EXP:
                return Math.exp(value);
            case LOG:
                return Math.log(value);
            case LOG10:
                return Math.log10(value);
            case SIN:
                return Math.sin(value);
            case COS:
                return Math.cos(value);
            case TAN:
                return Math.tan(value);
            case ASIN:
                return Math.asin(value);
            case ACOS:
                return Math.acos(value);
            case ATAN:
                return Math.atan(value);
            case SINH:
                return Math.sinh(value);
            case COSH:
                return Math.cosh(value);
            case TANH:
                return Math.tanh(value);
            case POW:
                return Math.pow(value, other);
            case ATAN2:
                return Math.atan2(value, other);
            default:
                throw new IllegalArgumentException("No such function: " + function);
        }
    }
}
