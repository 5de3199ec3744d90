package millrace.tests.queries;

import java.util.ArrayList;
import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.queries.Column.Kind;

/** The statements that declare one query's tables, and its views. */
final class Script {
    private record Type(String sql, Kind kind) {}

    private enum Stream {
        UNTIMED,
        RETRACTING,
        PUNCTUAL,
        LATE
    }

    private static final List<Type> TYPES =
            List.of(
                    new Type("BIGINT", Kind.INTEGER),
                    new Type("BIGINT NOT NULL", Kind.INTEGER),
                    new Type("SMALLINT", Kind.INTEGER),
                    new Type("DECIMAL(10, 2)", Kind.DECIMAL),
                    new Type("DECIMAL(38, 4)", Kind.DECIMAL),
                    new Type("DOUBLE", Kind.INEXACT),
                    new Type("FLOAT", Kind.INEXACT),
                    new Type("STRING", Kind.TEXT),
                    new Type("STRING NOT NULL", Kind.TEXT),
                    new Type("BOOLEAN", Kind.SCALAR),
                    new Type("DATE", Kind.SCALAR),
                    new Type("TIMESTAMP(9)", Kind.SCALAR),
                    new Type("TIMESTAMP_LTZ(3)", Kind.SCALAR),
                    new Type("ROW<a INT, b STRING>", Kind.ROW),
                    new Type("ARRAY<INT>", Kind.ARRAY));

    /** Beyond these come texts of 75 kB, which joins would multiply. */
    private static final int SHORT_EXTREMES = 6;

    private final List<String> statements = new ArrayList<>();
    private final List<String> tables = new ArrayList<>();
    private final List<String> views = new ArrayList<>();
    private final Recipe recipe;
    private final String timeType;

    private int names;

    Script(Recipe recipe) {
        this.recipe = recipe;
        timeType = new Dice(recipe.seed()).any("TIMESTAMP(3)", "TIMESTAMP_LTZ(3)");
        recipe.options().forEach((key, value) -> add("SET '%s' = '%s'", key, value));
    }

    List<String> statements() {
        return statements;
    }

    List<String> tables() {
        return tables;
    }

    /** The views are in a WITH clause: Flink cannot expand some of them from its catalog. */
    String query(Relation top) {
        String with = views.isEmpty() ? "" : "WITH " + String.join(",\n", views) + "\n";
        return with + "SELECT * FROM " + top;
    }

    Column column(Kind kind) {
        return new Column("c" + names++, kind);
    }

    /** The query's main input. Rows are late or retracted only where no race decides the effect. */
    Relation input(Dice dice) {
        boolean retracts = (dice.oneIn(6) || recipe.normalizes()) && !recipe.isParallel();
        Stream timed = dice.oneIn(3) && recipe.isOrdered() ? Stream.LATE : Stream.PUNCTUAL;
        return table(dice, recipe.rows(), retracts ? Stream.RETRACTING : timed);
    }

    /** A join's other side. */
    Relation other(Dice dice, boolean timed) {
        boolean retracts = dice.oneIn(2) && !timed && !recipe.isParallel() && !recipe.normalizes();
        return table(dice, fewRows(), retracts ? Stream.RETRACTING : Stream.PUNCTUAL);
    }

    /** Flink looks rows up only in a table without a watermark. */
    Relation dimension(Dice dice) {
        return table(dice, fewRows(), Stream.UNTIMED);
    }

    Relation view(
            String query, List<Column> columns, boolean timed, boolean late, Comparison certainty) {
        String name = "v" + names++;
        views.add("%s AS (%s)".formatted(name, query));
        return new Relation(name, List.copyOf(columns), timed, timed && late, certainty);
    }

    private int fewRows() {
        return Math.max(2, recipe.rows() / 6);
    }

    private Relation table(Dice dice, int rows, Stream stream) {
        boolean late = stream == Stream.LATE;
        boolean timed = late || stream == Stream.PUNCTUAL;
        boolean extremes = dice.oneIn(4);
        List<Type> types = new ArrayList<>(dice.some(TYPES, 2, 6));
        types.add(0, new Type("INT", Kind.INTEGER));
        List<Column> columns = new ArrayList<>();
        List<String> declarations = new ArrayList<>();
        List<String> distinct = new ArrayList<>();
        for (Type type : types) {
            Column column =
                    column(extremes && type.kind == Kind.DECIMAL ? Kind.INEXACT : type.kind);
            boolean mayBeHuge = extremes && type.sql.contains("STRING");
            columns.add(column);
            declarations.add(column + " " + type.sql);
            distinct.add(column + ":" + dice.between(2, mayBeHuge ? SHORT_EXTREMES : 16));
        }
        // Only the first table, since a column's name is unique.
        if (names == columns.size() && (dice.oneIn(4) || recipe.normalizes())) {
            columns.add(new Column("id", Kind.INTEGER));
            declarations.add("id INT PRIMARY KEY NOT ENFORCED");
        }
        int disorder = dice.any(List.of(0, 25, 200));
        if (timed) {
            int delay = late ? disorder / 4 : disorder + 1;
            declarations.add("ts " + timeType);
            declarations.add("WATERMARK FOR ts AS ts - " + interval(delay));
        }
        String name = "t" + names++;
        tables.add(name);
        add(
                """
                CREATE TABLE %s (%s)
                WITH ('connector' = 'generated', 'count' = '%d', 'seed' = '%d', 'distinct' = '%s',
                  'retractions' = '%s', 'extremes' = '%s', 'binary' = '%s', 'disorder-millis' = '%d',
                  'rows-per-watermark' = '%s')""",
                name,
                Column.list(declarations),
                rows,
                dice.seed(),
                String.join(",", distinct),
                stream == Stream.RETRACTING,
                extremes,
                dice.oneIn(2),
                disorder,
                dice.any("1", "7", "60"));
        Comparison certainty = recipe.isOrdered() ? Comparison.CHANGELOG : Comparison.FINAL;
        return new Relation(name, columns, timed, late, certainty);
    }

    static String interval(int millis) {
        return "INTERVAL '%d.%03d' SECOND".formatted(millis / 1000, millis % 1000);
    }

    private void add(String format, Object... arguments) {
        statements.add(format.formatted(arguments));
    }
}
