package millrace.lab.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import millrace.lab.data.Column;
import millrace.lab.data.Describe;
import millrace.lab.data.Forms;
import millrace.lab.data.Parts;
import millrace.lab.data.Types;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Settings;
import millrace.lab.engine.StockCalc;
import millrace.lab.grammar.Expression;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Makes a query and its rows smaller for as long as the engines still differ. */
final class Shrinker {
    /** A query, its plan, and how the engines differ on it. */
    record Finding(Query query, Calc calc, Difference difference) {}

    private record Candidate(Query query, List<Object[]> rows) {}

    private static final int MAX_PLANS = 25;
    private static final int MAX_RUNS = 400;

    private final Judge judge;

    private Finding best;
    private int plans;
    private int runs;

    private Shrinker(Judge judge, Finding finding) {
        this.judge = judge;
        best = finding;
    }

    static Finding shrink(Judge judge, Finding finding) {
        Shrinker shrinker = new Shrinker(judge, finding);
        shrinker.shrinkRows();
        while (shrinker.smallerQueries().stream().anyMatch(shrinker::adopt)) {
            shrinker.shrinkRows();
        }
        return shrinker.best;
    }

    private List<Object[]> rows() {
        return best.difference.rows();
    }

    private void shrinkRows() {
        try (Trial trial = judge.open(best.query, best.calc)) {
            for (int chunk = (rows().size() + 1) / 2; chunk > 0; chunk /= 2) {
                for (int from = 0; from + chunk <= rows().size() && rows().size() > chunk; ) {
                    List<Object[]> fewer = new ArrayList<>(rows());
                    fewer.subList(from, from + chunk).clear();
                    from += adopt(trial, fewer) ? 0 : chunk;
                }
            }
            for (int row = 0; row < rows().size(); row++) {
                for (int column = 0; column < best.query.columns().size(); column++) {
                    shrinkValue(trial, row, column);
                }
            }
        } catch (Unjudgeable e) {
            runs = MAX_RUNS;
        }
    }

    private void shrinkValue(Trial trial, int row, int column) throws Unjudgeable {
        LogicalType type = best.query.columns().get(column).type();
        for (boolean shrunk = true; shrunk && row < rows().size(); ) {
            shrunk = false;
            for (Object value : smaller(rows().get(row)[column], type)) {
                List<Object[]> changed = new ArrayList<>(rows());
                changed.set(row, changed.get(row).clone());
                changed.get(row)[column] = value;
                if (adopt(trial, changed)) {
                    shrunk = true;
                    break;
                }
            }
        }
    }

    private static List<Object> smaller(Object value, LogicalType type) {
        List<Object> smaller = new ArrayList<>();
        if (value instanceof StringData text && Describe.isValid(text)) {
            for (List<Integer> rest : without(text.toString().codePoints().boxed().toList(), 1)) {
                int[] points = rest.stream().mapToInt(point -> point).toArray();
                smaller.add(StringData.fromString(new String(points, 0, points.length)));
            }
        } else if (value instanceof byte[] bytes && bytes.length > 0) {
            smaller.add(Arrays.copyOf(bytes, bytes.length / 2));
        } else if (value != null && Types.isCollection(type)) {
            without(Parts.of(value, type), type.is(LogicalTypeRoot.ARRAY) ? 1 : 2)
                    .forEach(parts -> smaller.add(Parts.assemble(parts, type)));
        }
        return smaller;
    }

    /** The list without each half, each quarter and so on, down to a unit. */
    private static <T> List<List<T>> without(List<T> all, int unit) {
        List<List<T>> lists = new ArrayList<>();
        for (int units = (all.size() / unit + 1) / 2; units > 0 && lists.size() < 40; units /= 2) {
            for (int from = 0; from + units * unit <= all.size(); from += units * unit) {
                List<T> rest = new ArrayList<>(all);
                rest.subList(from, from + units * unit).clear();
                lists.add(rest);
            }
        }
        return lists;
    }

    private boolean adopt(Trial trial, List<Object[]> rows) throws Unjudgeable {
        Optional<Difference> difference =
                runs++ < MAX_RUNS ? trial.compare(rows) : Optional.empty();
        difference.ifPresent(found -> best = new Finding(best.query, best.calc, found));
        return difference.isPresent();
    }

    private boolean adopt(Candidate candidate) {
        if (plans++ >= MAX_PLANS) {
            return false;
        }
        try {
            Calc calc = judge.plan(candidate.query);
            if (KnownDifferences.mislabelsScale(calc) || KnownDifferences.meetsAnOldBug(calc)) {
                return false;
            }
            try (Trial trial = judge.open(candidate.query, calc)) {
                Optional<Difference> difference = trial.compare(candidate.rows);
                difference.ifPresent(found -> best = new Finding(candidate.query, calc, found));
                return difference.isPresent();
            }
        } catch (Unjudgeable e) {
            return false;
        }
    }

    private List<Candidate> smallerQueries() {
        Query query = best.query;
        Settings settings = query.settings();
        List<Expression> calls =
                query.roots()
                        .flatMap(Expression::nodes)
                        .filter(node -> node.depth() > 0)
                        .distinct()
                        .toList();
        List<Query> queries = new ArrayList<>();
        for (Expression call : calls) {
            queries.add(new Query(List.of(call), null, settings));
        }
        if (query.condition() != null) {
            queries.add(new Query(query.projection(), null, settings));
        }
        if (query.roots().count() > 1) {
            without(query.projection(), 1)
                    .forEach(rest -> queries.add(new Query(rest, query.condition(), settings)));
        }
        queries.add(
                new Query(
                        query.projection(),
                        query.condition(),
                        new Settings(Settings.PLAIN.zone(), settings.legacyCast())));
        queries.add(
                new Query(
                        query.projection(),
                        query.condition(),
                        new Settings(settings.zone(), false)));
        queries.removeIf(query::equals);
        for (Column column : query.columns()) {
            if (column.binary() && (Types.isText(column.type()) || Parts.isNested(column.type()))) {
                queries.add(
                        query.replace(
                                new Expression.Field(column),
                                new Expression.Field(column.asObjects())));
            }
        }
        List<Candidate> candidates = new ArrayList<>();
        queries.forEach(
                smaller ->
                        candidates.add(
                                new Candidate(smaller, select(smaller, query.columns(), rows()))));
        calls.stream()
                .filter(call -> query.roots().noneMatch(call::equals))
                .forEach(call -> asColumn(call).ifPresent(candidates::add));
        return candidates;
    }

    /** The query with a column of Flink's results in place of that call. */
    private Optional<Candidate> asColumn(Expression call) {
        Query alone = new Query(List.of(call), null, best.query.settings());
        List<Object[]> inputs = select(alone, best.query.columns(), rows());
        List<Object> results = new ArrayList<>();
        Calc calc;
        try {
            judge.session.use(alone.settings());
            calc = judge.watchdog.runStock(() -> evaluate(call, inputs, results));
        } catch (Unjudgeable e) {
            return Optional.empty();
        }
        List<Column> columns = new ArrayList<>(best.query.columns());
        Column column =
                new Column(
                        "r" + plans + "_" + call.depth(),
                        calc.output().getTypeAt(0).copy(true),
                        false,
                        List.of());
        columns.add(column);
        List<Object[]> rows = new ArrayList<>();
        for (Object[] row : rows()) {
            Object[] wider = Arrays.copyOf(row, row.length + 1);
            wider[row.length] = results.get(rows.size());
            rows.add(wider);
        }
        Query query = best.query.replace(call, new Expression.Field(column));
        return Optional.of(new Candidate(query, select(query, columns, rows)));
    }

    private Calc evaluate(Expression call, List<Object[]> rows, List<Object> results)
            throws Exception {
        Calc calc = judge.session.parse(call.sql(), call.columns()).calc();
        StockCalc stock =
                judge.session.stock(
                        calc,
                        row ->
                                results.add(
                                        Forms.objects(
                                                Parts.of(row, calc.output()).get(0),
                                                calc.output().getTypeAt(0))));
        for (Object[] row : rows) {
            stock.process(Forms.row(0, row, call.columns()));
        }
        return calc;
    }

    /** The values that the query reads, out of rows with those columns. */
    private static List<Object[]> select(Query query, List<Column> columns, List<Object[]> rows) {
        List<Column> wanted = query.columns();
        return rows.stream()
                .map(row -> wanted.stream().map(c -> row[columns.indexOf(c)]).toArray())
                .toList();
    }
}
