package millrace.lab.fuzz;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.lab.data.Column;
import millrace.lab.data.Values;
import millrace.lab.engine.Settings;
import millrace.lab.grammar.Expression;

/**
 * @param projection empty to select the row's number
 * @param condition null if it has none
 */
record Query(List<Expression> projection, Expression condition, Settings settings) {
    Stream<Expression> roots() {
        return Stream.concat(Stream.ofNullable(condition), projection.stream());
    }

    List<Column> columns() {
        return roots().flatMap(root -> root.columns().stream()).distinct().toList();
    }

    List<Values.Typed> literals() {
        return roots().flatMap(Expression::nodes)
                .map(node -> node instanceof Expression.Text text ? text.value() : null)
                .filter(Objects::nonNull)
                .toList();
    }

    boolean varies() {
        return roots().flatMap(Expression::signatures).anyMatch(signature -> signature.varies);
    }

    Query replace(Expression old, Expression replacement) {
        return new Query(
                projection.stream().map(root -> root.replace(old, replacement)).toList(),
                condition == null ? null : condition.replace(old, replacement),
                settings);
    }

    String sql() {
        String fields = projection.stream().map(Expression::sql).collect(Collectors.joining(", "));
        return "SELECT "
                + (projection.isEmpty() ? "id" : fields)
                + " FROM t"
                + (condition == null ? "" : " WHERE " + condition.sql());
    }
}
