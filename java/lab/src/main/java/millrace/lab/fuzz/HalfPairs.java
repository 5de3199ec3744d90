package millrace.lab.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import millrace.lab.data.Column;
import millrace.lab.data.Forms;
import millrace.lab.data.Parts;
import millrace.lab.data.Types;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Session;
import millrace.lab.engine.StockCalc;
import millrace.lab.grammar.Expression;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Finds the rows for which one call of a query hands another half a surrogate pair. A column holds
 * {@code ?} for that, which is a known difference.
 */
final class HalfPairs {
    private final List<Predicate<Object[]>> operands = new ArrayList<>();

    private boolean found;

    HalfPairs(Session session, Query query) throws Exception {
        List<Column> columns = query.columns();
        List<Expression> inner =
                query.roots()
                        .flatMap(root -> root.nodes().skip(1))
                        .filter(node -> node.depth() > 0)
                        .distinct()
                        .toList();
        for (Expression call : inner) {
            Calc calc = session.plan("SELECT " + call.sql() + ", id FROM t", columns);
            if (Types.contains(calc.output(), Types::isText)) {
                StockCalc stock =
                        session.stock(calc, row -> found = hasHalfPair(row, calc.output()));
                operands.add(values -> yieldsHalfPair(stock, values, columns));
            }
        }
    }

    List<Object[]> without(List<Object[]> rows) {
        return rows.stream().filter(row -> operands.stream().noneMatch(o -> o.test(row))).toList();
    }

    private boolean yieldsHalfPair(StockCalc stock, Object[] values, List<Column> columns) {
        found = false;
        try {
            stock.process(Forms.row(0, values, columns));
        } catch (Exception | AssertionError e) {
            return false;
        }
        return found;
    }

    private static boolean hasHalfPair(Object value, LogicalType type) {
        if (value instanceof BinaryStringData text) {
            return text.toString()
                    .codePoints()
                    .anyMatch(c -> Character.getType(c) == Character.SURROGATE);
        }
        List<Object> parts =
                value != null && Parts.isNested(type) ? Parts.of(value, type) : List.of();
        return IntStream.range(0, parts.size())
                .anyMatch(i -> hasHalfPair(parts.get(i), Parts.typeAt(type, i)));
    }
}
