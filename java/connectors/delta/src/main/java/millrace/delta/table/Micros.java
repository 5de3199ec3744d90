package millrace.delta.table;

import org.apache.flink.table.data.TimestampData;

/** Delta's timestamps: microseconds since 1970. */
public final class Micros {
    public static final int PRECISION = 6;

    private static final int[] STEPS = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private Micros() {}

    public static long of(TimestampData time) {
        return Math.addExact(
                Math.multiplyExact(time.getMillisecond(), 1000),
                time.getNanoOfMillisecond() / 1000);
    }

    /** Drops the digits beyond the precision. */
    public static TimestampData toTimestamp(long micros, int precision) {
        long kept = micros - Math.floorMod(micros, STEPS[Math.min(precision, PRECISION)]);
        return TimestampData.fromEpochMillis(
                Math.floorDiv(kept, 1000), Math.floorMod(kept, 1000) * 1000);
    }
}
