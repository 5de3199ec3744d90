package millrace.lab.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Random numbers of each type. */
public final class Numbers {
    private static final List<Double> DOUBLES =
            List.of(
                    0.0,
                    -0.0,
                    Double.NaN,
                    Double.POSITIVE_INFINITY,
                    Double.MAX_VALUE,
                    Double.MIN_VALUE,
                    Double.MIN_NORMAL,
                    (double) Float.MAX_VALUE,
                    (double) Float.MIN_VALUE,
                    (double) Float.MIN_NORMAL,
                    1.0,
                    0.5,
                    1.5,
                    2.5,
                    0.1,
                    2.675,
                    1.005,
                    0.49999999999999994,
                    1e-3,
                    1e-4,
                    1e7,
                    9999999.0,
                    2e23,
                    1e38,
                    0x1p24,
                    0x1p31,
                    0x1p53,
                    0x1p63,
                    Math.PI,
                    Math.PI / 2,
                    Math.E);

    private Numbers() {}

    /** Null if the type cannot hold it. */
    public static Object of(BigDecimal value, LogicalType type) {
        try {
            return switch (type.getTypeRoot()) {
                case TINYINT -> (Object) value.toBigInteger().byteValueExact();
                case SMALLINT -> (Object) value.toBigInteger().shortValueExact();
                case INTEGER -> (Object) value.toBigInteger().intValueExact();
                case BIGINT -> (Object) value.toBigInteger().longValueExact();
                case FLOAT -> (Object) value.floatValue();
                case DOUBLE -> (Object) value.doubleValue();
                default -> {
                    DecimalType decimal = (DecimalType) type;
                    yield DecimalData.fromBigDecimal(
                            value, decimal.getPrecision(), decimal.getScale());
                }
            };
        } catch (ArithmeticException outOfRange) {
            return null;
        }
    }

    /** Null unless it is a finite number. */
    static BigDecimal exactly(Object value) {
        if (value instanceof DecimalData decimal) {
            return decimal.toBigDecimal();
        }
        return value instanceof Number number && Double.isFinite(number.doubleValue())
                ? new BigDecimal(number.toString())
                : null;
    }

    static Object ordinary(LogicalType type, Dice dice) {
        int bound = type.is(LogicalTypeRoot.TINYINT) ? 120 : 10_000;
        if (type instanceof DecimalType decimal) {
            int digits = Math.min(decimal.getPrecision(), decimal.getScale() + 4);
            return of(
                    new BigDecimal(digits(digits, dice).max(BigInteger.ONE), decimal.getScale()),
                    type);
        }
        return of(BigDecimal.valueOf(dice.between(100, bound * 100), 2), type);
    }

    static Object boundary(LogicalType type, Dice dice) {
        return switch (type.getTypeRoot()) {
            case TINYINT -> (Object) (byte) integer(Byte.SIZE, dice);
            case SMALLINT -> (Object) (short) integer(Short.SIZE, dice);
            case INTEGER -> (Object) (int) integer(Integer.SIZE, dice);
            case BIGINT -> (Object) integer(Long.SIZE, dice);
            case FLOAT -> (Object) (dice.oneIn(8) ? anyFloat(dice) : (float) real(dice));
            case DOUBLE -> (Object) real(dice);
            default -> of(decimal((DecimalType) type, dice), type);
        };
    }

    static long integer(int bits, Dice dice) {
        long sign = dice.oneIn(3) ? -1 : 1;
        return switch (dice.nextInt(8)) {
            case 0 -> (1L << (bits - 1)) + dice.between(-2, 1);
            case 1 -> sign * (1L << dice.nextInt(bits)) + dice.between(-1, 1);
            case 2 ->
                    sign * (long) Math.pow(10, dice.nextInt(bits * 3 / 10)) * dice.pick(1, 5)
                            + dice.between(-1, 1);
            case 3 -> dice.nextLong() >> (Long.SIZE - dice.between(1, bits));
            case 4 -> sign * dice.nextInt(300);
            case 5 -> dice.between(-1, 1);
            default -> sign * dice.nextInt(12);
        };
    }

    static double real(Dice dice) {
        double magnitude =
                switch (dice.nextInt(9)) {
                    case 0, 1, 2 -> dice.pick(DOUBLES);
                    case 3 -> Math.nextAfter(dice.pick(DOUBLES), dice.pick(-1, 1) * 1e308);
                    case 4 -> Double.longBitsToDouble(dice.nextLong());
                    case 5 -> dice.nextDouble() * Math.pow(10, dice.between(-10, 22));
                    case 6 -> integer(Long.SIZE, dice);
                    case 7 -> dice.nextDouble();
                    default -> dice.nextInt(20_000) / Math.pow(10, dice.nextInt(5));
                };
        return Double.isNaN(magnitude) ? Double.NaN : dice.oneIn(3) ? -magnitude : magnitude;
    }

    private static float anyFloat(Dice dice) {
        float value = Float.intBitsToFloat(dice.nextInt());
        return Float.isNaN(value) ? Float.NaN : value;
    }

    private static BigDecimal decimal(DecimalType type, Dice dice) {
        BigInteger limit = BigInteger.TEN.pow(type.getPrecision());
        BigInteger power = BigInteger.TEN.pow(dice.nextInt(type.getPrecision()));
        BigInteger unscaled =
                switch (dice.nextInt(8)) {
                    case 0 -> limit.subtract(BigInteger.valueOf(dice.between(1, 2)));
                    case 1 -> digits(type.getPrecision(), dice);
                    case 2 -> power.add(BigInteger.valueOf(dice.between(-1, 1)));
                    case 3 -> power.multiply(BigInteger.valueOf(5 + 10 * dice.nextInt(30)));
                    case 4 -> BigInteger.valueOf(integer(Long.SIZE, dice));
                    case 5, 6 ->
                            BigDecimal.valueOf(integer(dice.oneIn(4) ? 64 : 8, dice))
                                    .setScale(type.getScale(), RoundingMode.UNNECESSARY)
                                    .unscaledValue();
                    default -> digits(dice.between(1, type.getPrecision()), dice);
                };
        unscaled = unscaled.remainder(limit);
        return new BigDecimal(dice.oneIn(3) ? unscaled.negate() : unscaled, type.getScale());
    }

    private static BigInteger digits(int count, Dice dice) {
        return new BigInteger(4 * count + 8, dice).mod(BigInteger.TEN.pow(count));
    }
}
