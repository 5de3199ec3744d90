package millrace.lab.data;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.apache.flink.table.data.TimestampData;

/** Random dates and times of the years 0 to 9999. */
final class Times {
    static final long DAY = 86_400_000;

    private static final int FIRST_DAY = (int) LocalDate.of(0, 1, 1).toEpochDay();
    private static final int LAST_DAY = (int) LocalDate.of(9999, 12, 31).toEpochDay();

    private Times() {}

    static int date(Dice dice, boolean ordinary) {
        return switch (ordinary ? 0 : dice.nextInt(8)) {
            case 0 -> dice.between(18_000, 21_000);
            case 1 -> dice.between(FIRST_DAY, LAST_DAY);
            case 2 -> (int) dice.pick(FIRST_DAY, FIRST_DAY + 366, LAST_DAY, 0, -1, 1);
            case 3 -> (int) LocalDate.of(1582, 10, dice.between(1, 20)).toEpochDay();
            case 4 -> dice.between(-40_000, 40_000);
            default -> {
                long year = dice.pick(1, 99, 1000, 1600, 1899, 1968, 1999, 2020, 2023, 2037, 2099);
                long month = dice.pick(1, 2, 2, 12, 12, dice.between(1, 12));
                LocalDate end =
                        YearMonth.of((int) year + dice.nextInt(2), (int) month).atEndOfMonth();
                yield (int) end.toEpochDay() + (dice.nextBoolean() ? 0 : dice.between(-3, 4));
            }
        };
    }

    static int time(Dice dice, boolean ordinary) {
        return (int)
                (ordinary || dice.nextBoolean()
                        ? dice.nextInt((int) DAY)
                        : dice.pick(0, 0, 1, 500, DAY - 1, DAY / 2, 3_600_000L * dice.nextInt(24)));
    }

    static TimestampData timestamp(Dice dice, boolean ordinary, ZoneId zone) {
        long millis = date(dice, ordinary) * DAY + time(dice, ordinary);
        if (!ordinary && dice.oneIn(4)) {
            Instant after = Instant.ofEpochMilli(dice.between(-35_000, 35_000) * DAY);
            ZoneOffsetTransition change = zone.getRules().nextTransition(after);
            if (change != null) {
                long offset =
                        dice.pick(
                                0,
                                change.getOffsetBefore().getTotalSeconds(),
                                change.getOffsetAfter().getTotalSeconds());
                millis =
                        (change.toEpochSecond() + offset) * 1000
                                + dice.pick(0, -1, 1, 900_000, -900_000, 3_600_000, -DAY, DAY);
            }
        }
        long nanos = dice.pick(0, 999_999, 500_000, dice.nextInt(1_000_000));
        return TimestampData.fromEpochMillis(millis, (int) nanos);
    }

    static long dayInterval(Dice dice, boolean ordinary) {
        long unit = dice.pick(1, 1000, 60_000, 3_600_000, DAY);
        return ordinary
                ? unit * dice.between(1, 60)
                : unit * dice.between(-99, 99) + (dice.oneIn(3) ? time(dice, false) : 0);
    }

    static int monthInterval(Dice dice, boolean ordinary) {
        return ordinary
                ? dice.between(1, 24)
                : dice.between(-14, 14) * (int) dice.pick(1, 1, 12, 83);
    }

    static TimestampData truncate(TimestampData time, int precision) {
        long unit = (long) Math.pow(10, 9 - precision);
        long nanos =
                Math.floorMod(time.getMillisecond(), 1000) * 1_000_000L
                        + time.getNanoOfMillisecond();
        nanos -= nanos % unit;
        return TimestampData.fromEpochMillis(
                Math.floorDiv(time.getMillisecond(), 1000) * 1000 + nanos / 1_000_000,
                (int) (nanos % 1_000_000));
    }
}
