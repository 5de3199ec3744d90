package millrace.tests.queries;

import static millrace.tests.harness.Comparison.FINAL;
import static millrace.tests.queries.Column.list;

import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.queries.Column.Kind;
import millrace.tests.queries.Operator.Site;

/** The operators that take any changelog, and know no time. */
final class Steps {
    private Steps() {}

    static Relation calc(Site site, Relation from) {
        Selection select = site.select().keepSome(from).addExpression(from);
        return stateless(site, from, select, " WHERE " + Selection.predicate(from, site.dice()));
    }

    static Relation unnest(Site site, Relation from) {
        Selection select = site.select().keepSome(from).add(Kind.INTEGER, "e");
        Column array = site.dice().any(from.of(Kind.ARRAY));
        String join =
                site.dice().any(", UNNEST(%s) AS u (e)", " LEFT JOIN UNNEST(%s) AS u (e) ON TRUE");
        return stateless(site, from, select, join.formatted(array));
    }

    static Relation aggregate(Site site, Relation from) {
        List<Column> keys = site.dice().some(from.of(Column.KEYS), 0, 2);
        Selection select = site.select().addAggregates(from, from.isOrdered(), "").keep(keys);
        String grouping = site.dice().oneIn(6) ? " GROUP BY ROLLUP (%s)" : " GROUP BY %s";
        String query =
                "SELECT %s FROM %s%s"
                        .formatted(
                                select, from, keys.isEmpty() ? "" : grouping.formatted(list(keys)));
        return untimed(site, query, select, from.afterUpdates());
    }

    /** Where rows race, ties must not show. */
    static Relation topN(Site site, Relation from) {
        Dice dice = site.dice();
        List<Column> ordered = from.of(Column.ORDERED);
        Selection select = site.select().keep(from.isOrdered() ? from.columns() : ordered);
        List<Column> order =
                from.isOrdered()
                        ? dice.some(ordered, 1, 2)
                        : dice.some(ordered, ordered.size(), ordered.size());
        String ranked =
                "(SELECT %s, ROW_NUMBER() OVER (%sORDER BY %s) AS rn FROM %s)"
                        .formatted(select, partition(dice, from), directed(dice, order), from);
        if (dice.oneIn(2)) {
            select.add(Kind.INTEGER, "rn");
        }
        // Flink's Top-1 over insertions retracts nothing, so its result shows their order.
        int size = Math.max(dice.between(1, 5), from.isOrdered() ? 1 : 2);
        String query = "SELECT %s FROM %s WHERE rn <= %d".formatted(select, ranked, size);
        return untimed(site, query, select, from.afterUpdates());
    }

    static Relation join(Site site, Relation from) {
        Dice dice = site.dice();
        Relation other = site.script().other(dice, false);
        Selection select = site.select().keepSome(from);
        String condition = condition(dice, from, other);
        String rest =
                dice.oneIn(4)
                        ? "WHERE %s (SELECT 1 FROM %s WHERE %s)"
                                .formatted(dice.any("EXISTS", "NOT EXISTS"), other, condition)
                        : "%s JOIN %s ON %s".formatted(side(dice), other, condition);
        if (!rest.startsWith("WHERE")) {
            select.keepSome(other);
        }
        return untimed(site, "SELECT %s FROM %s %s".formatted(select, from, rest), select, FINAL);
    }

    static Relation lookupJoin(Site site, Relation from) {
        Dice dice = site.dice();
        Relation other = site.script().dimension(dice);
        Selection select = site.select().keepSome(from).keepSome(other);
        String query =
                """
                SELECT %s%s FROM (SELECT *, PROCTIME() AS pt FROM %s) AS l
                  %s JOIN %s FOR SYSTEM_TIME AS OF l.pt ON CAST(%s AS INT) = %s AND %s"""
                        .formatted(
                                select,
                                from.timed() ? ", l.ts" : "",
                                from,
                                dice.any("INNER", "LEFT"),
                                other,
                                from.columns().get(0),
                                other.columns().get(0),
                                Selection.predicate(other, dice));
        return site.script()
                .view(query, select.columns, from.timed(), from.late(), from.certainty());
    }

    /** With an offset, Flink's result depends on the order of retractions, and on the backend. */
    static Relation limit(Site site, Relation from) {
        Dice dice = site.dice();
        List<Column> ordered = from.of(Column.ORDERED);
        Selection select = site.select().keep(ordered);
        String order = directed(dice, dice.some(ordered, ordered.size(), ordered.size()));
        String query =
                "SELECT %s FROM %s%s LIMIT %d OFFSET %d"
                        .formatted(
                                select,
                                from,
                                from.isOrdered() && dice.oneIn(3) ? "" : " ORDER BY " + order,
                                dice.between(1, 20),
                                from.timed() && from.isOrdered() ? dice.between(0, 2) : 0);
        return untimed(site, query, select, from.afterUpdates());
    }

    static Relation setOperation(Site site, Relation from) {
        Dice dice = site.dice();
        Selection select = site.select().keep(from.of(Column.ORDERED));
        String operation =
                dice.any(
                        "UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL");
        String query =
                "SELECT %1$s FROM %2$s %3$s SELECT %1$s FROM %2$s WHERE %4$s"
                        .formatted(select, from, operation, Selection.predicate(from, dice));
        return untimed(site, query, select, FINAL);
    }

    static String side(Dice dice) {
        return dice.any("INNER", "LEFT", "RIGHT", "FULL");
    }

    static String condition(Dice dice, Relation left, Relation right) {
        String equality = left.columns().get(0) + " = " + right.columns().get(0);
        return dice.oneIn(3)
                ? "%s AND %s <= %s"
                        .formatted(
                                equality,
                                dice.any(left.of(Kind.INTEGER)),
                                dice.any(right.of(Kind.INTEGER)))
                : equality;
    }

    static String partition(Dice dice, Relation from) {
        List<Column> keys = dice.some(from.of(Column.KEYS), dice.oneIn(5) ? 0 : 1, 2);
        return keys.isEmpty() ? "" : "PARTITION BY " + list(keys) + " ";
    }

    static String directed(Dice dice, List<Column> order) {
        return list(order.stream().map(key -> key + dice.any("", " DESC", " NULLS LAST")).toList());
    }

    static Relation untimed(Site site, String query, Selection select, Comparison certainty) {
        return site.script().view(query, select.columns, false, false, certainty);
    }

    private static Relation stateless(Site site, Relation from, Selection select, String rest) {
        String query =
                "SELECT %s%s FROM %s%s".formatted(select, from.timed() ? ", ts" : "", from, rest);
        return site.script()
                .view(query, select.columns, from.timed(), from.late(), from.certainty());
    }
}
