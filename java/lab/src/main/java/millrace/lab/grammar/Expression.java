package millrace.lab.grammar;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.lab.data.Column;
import millrace.lab.data.Values;

/** A tree of SQL. */
public sealed interface Expression {
    String sql();

    /** Itself, and all below it. */
    default Stream<Expression> nodes() {
        return Stream.of(this);
    }

    default int depth() {
        return 0;
    }

    default List<Column> columns() {
        return nodes().flatMap(n -> Stream.ofNullable(n instanceof Field f ? f.column() : null))
                .distinct()
                .toList();
    }

    default Stream<Signature> signatures() {
        return nodes().flatMap(n -> Stream.ofNullable(n instanceof Call c ? c.signature() : null));
    }

    default Expression replace(Expression old, Expression replacement) {
        return equals(old) ? replacement : this;
    }

    record Field(Column column) implements Expression {
        @Override
        public String sql() {
            return column.name();
        }
    }

    /**
     * @param value null for a NULL, and for a keyword or a type's name
     */
    record Text(String sql, Values.Typed value) implements Expression {}

    /**
     * @param texts what comes before each operand, and after the last
     */
    record Call(Signature signature, List<String> texts, List<Expression> operands)
            implements Expression {
        @Override
        public String sql() {
            StringBuilder sql = new StringBuilder(texts.get(0));
            for (int i = 0; i < operands.size(); i++) {
                Expression operand = operands.get(i);
                sql.append(
                        operand instanceof Call call && !call.isFunction()
                                ? "(" + operand.sql() + ")"
                                : operand.sql());
                sql.append(texts.get(i + 1));
            }
            return sql.toString();
        }

        @Override
        public Stream<Expression> nodes() {
            return Stream.concat(Stream.of(this), operands.stream().flatMap(Expression::nodes));
        }

        @Override
        public int depth() {
            return 1 + operands.stream().mapToInt(Expression::depth).max().orElse(0);
        }

        @Override
        public Expression replace(Expression old, Expression replacement) {
            return equals(old)
                    ? replacement
                    : new Call(
                            signature,
                            texts,
                            operands.stream().map(o -> o.replace(old, replacement)).toList());
        }

        /** Whether it is NAME(...), which needs no parentheses. Some places take none. */
        private boolean isFunction() {
            String outline = String.join("", texts).replaceAll("'[^']*'", "");
            for (String last = ""; !outline.equals(last); ) {
                last = outline;
                outline = outline.replaceAll("\\([^()]*\\)", "#");
            }
            return !texts.get(0).isEmpty()
                    && outline.matches("\\w+#")
                    && texts.get(operands.size()).endsWith(")");
        }

        public Call castToString() {
            List<String> around = new ArrayList<>(texts);
            around.set(0, "CAST(" + around.get(0));
            around.set(operands.size(), around.get(operands.size()) + " AS STRING)");
            return new Call(signature, around, operands);
        }
    }
}
