package millrace.tests.queries;

import java.util.ArrayList;
import java.util.List;
import millrace.tests.queries.Column.Kind;

/** A SELECT list in the making. */
final class Selection {
    final List<Column> columns = new ArrayList<>();

    private final List<String> items = new ArrayList<>();
    private final Script script;
    private final Dice dice;

    Selection(Script script, Dice dice) {
        this.script = script;
        this.dice = dice;
    }

    Selection keep(List<Column> kept) {
        columns.addAll(kept);
        kept.forEach(column -> items.add(column.name()));
        return this;
    }

    Selection add(Kind kind, String format, Object... arguments) {
        Column column = script.column(kind);
        columns.add(column);
        items.add(format.formatted(arguments) + " AS " + column);
        return this;
    }

    /** The first column and some others. */
    Selection keepSome(Relation from) {
        List<Column> all = from.columns();
        return keep(all.subList(0, 1)).keep(dice.some(all.subList(1, all.size()), 1, 5));
    }

    Selection addExpression(Relation from) {
        Column column = dice.any(from.columns());
        String whole = dice.any(from.of(Kind.INTEGER)).name();
        return switch (column.kind()) {
            case INTEGER ->
                    add(
                            Kind.INTEGER,
                            dice.any("%s + %s", "MOD(%s, 3)", "COALESCE(%s, %s)"),
                            column,
                            whole);
            case DECIMAL, INEXACT -> add(column.kind(), dice.any("-%s", "%s + 1"), column);
            case TEXT ->
                    add(
                            Kind.TEXT,
                            dice.any("UPPER(%s)", "%s || CAST(%s AS STRING)"),
                            column,
                            whole);
            case SCALAR -> add(Kind.TEXT, "CAST(%s AS STRING)", column);
            case ROW -> add(Kind.TEXT, "%s.%s.b", from, column);
            case ARRAY -> add(Kind.INTEGER, dice.any("%s[1]", "CARDINALITY(%s)"), column);
        };
    }

    /**
     * A count, and some other aggregates.
     *
     * @param ordered whether they may depend on the order of the rows
     * @param over the window of each, or nothing
     */
    Selection addAggregates(Relation from, boolean ordered, String over) {
        add(Kind.INTEGER, "COUNT(*)%s", over);
        for (Column column : dice.some(from.columns(), 1, 4)) {
            List<String> calls = new ArrayList<>(List.of("COUNT(%s)"));
            if (from.of(Column.ORDERED).contains(column)) {
                calls.addAll(List.of("MIN(%s)", "MAX(%s)", "COUNT(DISTINCT %s)"));
            }
            if (from.of(Kind.INTEGER, Kind.DECIMAL).contains(column)) {
                calls.addAll(List.of("SUM(%s)", "AVG(%s)", "SUM(DISTINCT %s)"));
            }
            if (ordered && column.kind() == Kind.INEXACT) {
                calls.addAll(List.of("SUM(%s)", "AVG(%s)", "MAX(%s)"));
            }
            if (ordered && from.of(Kind.INTEGER, Kind.DECIMAL, Kind.TEXT).contains(column)) {
                calls.addAll(List.of("FIRST_VALUE(%s)", "LAST_VALUE(%s)"));
            }
            if (ordered && column.kind() == Kind.TEXT) {
                calls.add("LISTAGG(%s)");
            }
            String call = dice.any(calls).formatted(column);
            boolean filters = over.isEmpty() && dice.oneIn(5);
            String suffix = filters ? " FILTER (WHERE %s)".formatted(predicate(from, dice)) : over;
            add(call.startsWith("COUNT") ? Kind.INTEGER : column.kind(), "%s%s", call, suffix);
        }
        return this;
    }

    static String predicate(Relation from, Dice dice) {
        Column whole = dice.any(from.of(Kind.INTEGER));
        return dice.any(
                dice.any(from.columns()) + " IS NOT NULL",
                "MOD(%s, 3) <> 1".formatted(whole),
                "(%s IS NULL OR %<s <> %d)".formatted(whole, dice.between(-9, 3)));
    }

    @Override
    public String toString() {
        return Column.list(items);
    }
}
