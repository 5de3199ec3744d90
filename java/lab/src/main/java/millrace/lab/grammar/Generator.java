package millrace.lab.grammar;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import millrace.lab.data.Column;
import millrace.lab.data.Dice;
import millrace.lab.data.Literals;
import millrace.lab.data.Mood;
import millrace.lab.data.Types;
import millrace.lab.data.Values;
import millrace.lab.engine.Session;
import org.apache.flink.table.types.logical.LogicalType;

/** Fills the holes of signatures. */
public final class Generator {
    private enum Style {
        ORDINARY,
        ANY_TYPES,
        ANY_VALUES
    }

    private final Session session;
    private final Dice dice;
    private final Pools pools;

    private int columnCount;

    public Generator(Session session, Dice dice) {
        this.session = session;
        this.dice = dice;
        pools = new Pools(session);
    }

    /** With ordinary types and literals, and columns of objects. */
    public Expression.Call ordinary(Variants.Variant variant) {
        return new Filling(variant, Style.ORDINARY, type -> Optional.empty()).call();
    }

    /** With random types, and literals that are ordinary or stand in a pool. */
    public Expression.Call typical(Variants.Variant variant) {
        return new Filling(variant, Style.ANY_TYPES, type -> Optional.empty()).call();
    }

    /**
     * @param operands may give an expression of about that type, for a hole that takes any
     */
    public Expression.Call random(
            Variants.Variant variant, Function<LogicalType, Optional<Expression>> operands) {
        return new Filling(variant, Style.ANY_VALUES, operands).call();
    }

    private final class Filling {
        private final Variants.Variant variant;
        private final boolean ordinary;
        private final boolean wild;
        private final Function<LogicalType, Optional<Expression>> nested;
        private final Values values;
        private final Map<String, String> variables = new TreeMap<>();
        private final List<Expression> operands = new ArrayList<>();

        Filling(
                Variants.Variant variant,
                Style style,
                Function<LogicalType, Optional<Expression>> nested) {
            this.variant = variant;
            this.nested = nested;
            ordinary = style == Style.ORDINARY;
            wild = style == Style.ANY_VALUES;
            values =
                    new Values(
                            dice,
                            session.settings().zone(),
                            wild ? Mood.BOUNDARIES : Mood.ORDINARY);
            new TreeMap<>(variant.variables)
                    .forEach((name, pattern) -> variables.put(name, typeOf(pattern)));
        }

        Expression.Call call() {
            for (Hole hole : variant.holes) {
                operands.add(fill(hole, variant.signature.holes.get(operands.size()).kind()));
            }
            return new Expression.Call(variant.signature, variant.signature.texts, operands);
        }

        private String typeOf(String pattern) {
            return TypePattern.instantiate(pattern, variables, ordinary ? null : dice);
        }

        private Expression fill(Hole hole, Hole.Kind declared) {
            if (hole.kind() == Hole.Kind.CHOICE) {
                return new Expression.Text(hole.texts().get(0), null);
            }
            if (hole.kind() == Hole.Kind.TYPE_NAME) {
                return new Expression.Text(typeOf(hole.type()), null);
            }
            LogicalType type = TypePattern.parse(typeOf(hole.type()));
            if (hole.kind() == Hole.Kind.LITERAL) {
                return literal(type, hole.texts(), declared == Hole.Kind.LITERAL);
            }
            boolean free = declared == Hole.Kind.VALUE && hole.texts().isEmpty();
            return (free ? nested.apply(type) : Optional.<Expression>empty())
                    .orElseGet(() -> field(type, hole.texts()));
        }

        private Expression field(LogicalType type, List<String> pool) {
            for (Expression other : operands) {
                if (other instanceof Expression.Field field
                        && field.column().type().equals(type)
                        && wild
                        && pool.isEmpty()
                        && dice.oneIn(15)) {
                    return field;
                }
            }
            List<Object> pooled = pools.values(pool, type);
            if (pooled.isEmpty() && !pool.isEmpty()) {
                throw new IllegalArgumentException("No value of its pool is of type " + type);
            }
            boolean nullable = type.isNullable() && (ordinary || !dice.oneIn(6));
            return new Expression.Field(
                    new Column(
                            "c" + ++columnCount,
                            type.copy(nullable),
                            !ordinary && dice.nextBoolean(),
                            pooled));
        }

        /** Where a signature demands a literal, a cast may not do. */
        private Expression literal(LogicalType type, List<String> pool, boolean demanded) {
            if (wild && type.isNullable() && dice.oneIn(demanded ? 50 : 20)) {
                return new Expression.Text(Literals.typed(null, type), null);
            }
            List<Object> pooled = List.of();
            if (!pool.isEmpty()) {
                String sql = ordinary ? pool.get(0) : dice.pick(pool);
                Optional<Object> value =
                        Pools.isPlain(sql, type) ? pools.value(sql, type) : Optional.empty();
                if (value.isEmpty()) {
                    return new Expression.Text(sql.startsWith("-") ? "(" + sql + ")" : sql, null);
                }
                pooled = List.of(value.get());
            }
            Object value = values.next(type, pooled);
            boolean natural = !wild || (demanded && Types.isText(type)) || !dice.oneIn(4);
            return new Expression.Text(
                    natural ? Literals.natural(value, type) : Literals.typed(value, type),
                    new Values.Typed(value, type));
        }
    }
}
