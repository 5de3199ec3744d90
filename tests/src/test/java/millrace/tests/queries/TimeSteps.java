package millrace.tests.queries;

import static millrace.tests.harness.Comparison.FINAL;
import static millrace.tests.queries.Column.list;
import static millrace.tests.queries.Script.interval;
import static millrace.tests.queries.Steps.untimed;

import java.util.List;
import millrace.tests.queries.Column.Kind;
import millrace.tests.queries.Operator.Site;

/** The operators by event time. Rows are 10 ms apart. */
final class TimeSteps {
    private TimeSteps() {}

    static Relation deduplicate(Site site, Relation from) {
        Dice dice = site.dice();
        Selection select = site.select().keepSome(from);
        String order = dice.any("ts", "ts DESC");
        String query =
                "SELECT %s FROM (SELECT *, ROW_NUMBER() OVER (%sORDER BY %s) AS rn FROM %s) WHERE rn = 1"
                        .formatted(select, Steps.partition(dice, from), order, from);
        return untimed(
                site, query, select, order.equals("ts") ? from.afterTimers() : from.certainty());
    }

    static Relation match(Site site, Relation from) {
        Dice dice = site.dice();
        Column value = dice.any(from.of(Kind.INTEGER));
        Column shown = dice.any(from.of(Column.ORDERED));
        Selection measures =
                site.select()
                        .add(Kind.INTEGER, "COUNT(B.%s)", value)
                        .add(
                                shown.kind(),
                                dice.any("LAST(B.%s)", "FIRST(A.%s)", "MAX(B.%s)", "C.%s"),
                                shown);
        String query =
                """
                SELECT %s FROM %s MATCH_RECOGNIZE (PARTITION BY %s ORDER BY ts MEASURES %s
                  AFTER MATCH SKIP %s PATTERN (A %s C) WITHIN %s
                  DEFINE B AS B.%8$s >= A.%8$s, C AS C.%8$s IS NULL OR C.%8$s <= A.%8$s)"""
                        .formatted(
                                list(measures.columns),
                                from,
                                dice.any(from.of(Column.ORDERED)),
                                measures,
                                dice.any("PAST LAST ROW", "TO NEXT ROW", "TO LAST C"),
                                dice.any("B", "B+", "B*?", "B{1,3}", "B?"),
                                interval(dice.between(100, 2000)),
                                value);
        return untimed(site, query, measures, from.afterTimers());
    }

    static Relation windowAggregate(Site site, Relation from) {
        Dice dice = site.dice();
        List<Column> keys = dice.some(from.of(Column.KEYS), 0, 2);
        Selection select = site.select().addAggregates(from, false, "").keep(keys);
        select.add(Kind.SCALAR, dice.any("window_start", "window_end"));
        String partition = keys.isEmpty() ? "" : " PARTITION BY (%s)".formatted(list(keys));
        String windows =
                dice.oneIn(4)
                        ? "TABLE(SESSION(TABLE %s%s, DESCRIPTOR(ts), %s))"
                                .formatted(from, partition, interval(dice.between(5, 150)))
                        : windows(dice).formatted(from);
        String query =
                "SELECT %s, window_time AS ts FROM %s GROUP BY window_start, window_end, window_time%s"
                        .formatted(select, windows, keys.isEmpty() ? "" : ", " + list(keys));
        return site.script().view(query, select.columns, true, from.late(), from.afterTimers());
    }

    static Relation groupWindow(Site site, Relation from) {
        Dice dice = site.dice();
        int step = dice.between(2, 30) * 10;
        String kind = dice.any("TUMBLE", "HOP", "SESSION");
        String sizes =
                interval(step)
                        + (kind.equals("HOP")
                                ? ", " + interval(step * dice.between(1, 3) + 20)
                                : "");
        List<Column> keys = dice.some(from.of(Column.KEYS), 1, 2);
        boolean ordered = from.isOrdered() && kind.equals("TUMBLE");
        Selection select = site.select().addAggregates(from, ordered, "").keep(keys);
        select.add(Kind.SCALAR, "%s_END(ts, %s)", kind, sizes);
        String query =
                "SELECT %s FROM %s GROUP BY %s, %s(ts, %s)"
                        .formatted(select, from, list(keys), kind, sizes);
        return untimed(site, query, select, from.afterTimers());
    }

    static Relation windowTopN(Site site, Relation from) {
        Dice dice = site.dice();
        List<Column> ordered = from.of(Column.ORDERED);
        Selection select =
                site.select().keep(ordered).add(Kind.SCALAR, "window_end").add(Kind.INTEGER, "rn");
        String query =
                """
                SELECT %s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, %s
                  ORDER BY %s) AS rn FROM %s) WHERE rn <= %d"""
                        .formatted(
                                select,
                                dice.any(from.of(Column.KEYS)),
                                Steps.directed(
                                        dice, dice.some(ordered, ordered.size(), ordered.size())),
                                windows(dice).formatted(from),
                                dice.between(1, 4));
        return untimed(site, query, select, from.afterTimers());
    }

    /** A frame of ROWS depends on the order of rows with equal times. */
    static Relation over(Site site, Relation from) {
        Dice dice = site.dice();
        String start =
                from.isOrdered() && dice.oneIn(2)
                        ? "ROWS BETWEEN " + dice.any("UNBOUNDED", "1", "6")
                        : "RANGE BETWEEN " + dice.any("UNBOUNDED", interval(dice.between(1, 400)));
        String window =
                " OVER (%sORDER BY ts %s PRECEDING AND CURRENT ROW)"
                        .formatted(Steps.partition(dice, from), start);
        Selection select =
                site.select().keepSome(from).addAggregates(from, from.isOrdered(), window);
        String query = "SELECT %s, ts FROM %s".formatted(select, from);
        return site.script().view(query, select.columns, true, from.late(), from.afterTimers());
    }

    static Relation intervalJoin(Site site, Relation from) {
        Dice dice = site.dice();
        Relation other = site.script().other(dice, true);
        Selection select = site.select().keepSome(from).keepSome(other);
        String query =
                "SELECT %s FROM %s AS l %s JOIN %s AS r ON %s AND l.ts BETWEEN r.ts - %s AND r.ts + %s"
                        .formatted(
                                select,
                                from,
                                Steps.side(dice),
                                other,
                                Steps.condition(dice, from, other),
                                interval(dice.between(0, 200)),
                                interval(dice.between(0, 900)));
        return untimed(site, query, select, FINAL);
    }

    /** The versions are the latest rows of another table, by its first column. */
    static Relation temporalJoin(Site site, Relation from) {
        Dice dice = site.dice();
        Relation other = site.script().other(dice, true);
        String latest =
                """
                SELECT %s, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY ts DESC) AS rn
                  FROM %s) WHERE rn = 1"""
                        .formatted(list(other.columns()), other.columns().get(0), other);
        Relation versions = site.script().view(latest, other.columns(), false, false, FINAL);
        Selection select = site.select().keepSome(from).keepSome(other);
        String query =
                "SELECT %s, l.ts FROM %s AS l %s JOIN %s FOR SYSTEM_TIME AS OF l.ts ON %s"
                        .formatted(
                                select,
                                from,
                                dice.any("INNER", "LEFT"),
                                versions,
                                Steps.condition(dice, from, other));
        return site.script().view(query, select.columns, true, false, from.afterTimers());
    }

    static Relation windowJoin(Site site, Relation from) {
        Dice dice = site.dice();
        Relation other = site.script().other(dice, true);
        Selection select = site.select().keepSome(from).keepSome(other);
        String windows = windows(dice);
        String query =
                """
                SELECT %s FROM (SELECT * FROM %s) AS l %s JOIN (SELECT * FROM %s) AS r
                  ON %s AND l.window_start = r.window_start AND l.window_end = r.window_end"""
                        .formatted(
                                select,
                                windows.formatted(from),
                                Steps.side(dice),
                                windows.formatted(other),
                                Steps.condition(dice, from, other));
        return untimed(site, query, select, FINAL);
    }

    /** A format that takes the table's name. */
    private static String windows(Dice dice) {
        int step = dice.between(2, 30) * 10;
        String kind = dice.any("TUMBLE", "HOP", "CUMULATE");
        String size = kind.equals("TUMBLE") ? "" : ", " + interval(step * dice.between(1, 3));
        return "TABLE(%s(TABLE %%s, DESCRIPTOR(ts), %s%s))".formatted(kind, interval(step), size);
    }
}
