package millrace.iceberg.adapter;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import millrace.columnar.Filter;
import millrace.columnar.Filter.Test;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Translates the filters that Flink pushed into a source. Iceberg counts a checkpoint's position in
 * rows that passed them, so the result passes exactly what its Evaluator does. To that, NULL is
 * less than any value.
 */
final class RowFilters extends ExpressionVisitors.ExpressionVisitor<Filter> {
    private final Schema schema;

    private RowFilters(Schema schema) {
        this.schema = schema;
    }

    static Filter translate(List<Expression> filters, Schema schema, boolean caseSensitive) {
        Expression all = filters.stream().reduce(Expressions.alwaysTrue(), Expressions::and);
        return ExpressionVisitors.visit(
                Binder.bind(schema.asStruct(), all, caseSensitive), new RowFilters(schema));
    }

    @Override
    public Filter alwaysTrue() {
        return Filter.and(List.of());
    }

    @Override
    public Filter alwaysFalse() {
        return Filter.or(List.of());
    }

    @Override
    public Filter not(Filter operand) {
        return Filter.not(operand);
    }

    @Override
    public Filter and(Filter left, Filter right) {
        return Filter.and(List.of(left, right));
    }

    @Override
    public Filter or(Filter left, Filter right) {
        return Filter.or(List.of(left, right));
    }

    @Override
    public <T> Filter predicate(BoundPredicate<T> predicate) {
        int[] field = {schema.columns().indexOf(predicate.ref().field())};
        if (field[0] < 0 || !predicate.ref().type().isPrimitiveType()) {
            throw unknown(predicate);
        }
        Filter isNull = Filter.test(Test.IS_NULL, field, List.of());
        switch (predicate.op()) {
            case IS_NULL:
                return isNull;
            case NOT_NULL:
                return not(isNull);
            case IS_NAN:
                return Filter.test(Test.IS_NAN, field, List.of());
            case NOT_NAN:
                return not(Filter.test(Test.IS_NAN, field, List.of()));
            case EQ:
                return compare(Test.EQUAL, field, predicate);
            case NOT_EQ:
                return not(compare(Test.EQUAL, field, predicate));
            case LT:
                return or(isNull, compare(Test.LESS, field, predicate));
            case LT_EQ:
                return or(isNull, compare(Test.LESS_OR_EQUAL, field, predicate));
            case GT:
                return compare(Test.GREATER, field, predicate);
            case GT_EQ:
                return compare(Test.GREATER_OR_EQUAL, field, predicate);
            case STARTS_WITH:
                return compare(Test.STARTS_WITH, field, predicate);
            default:
                throw unknown(predicate);
        }
    }

    private Filter compare(Test test, int[] field, BoundPredicate<?> predicate) {
        Type type = predicate.ref().type();
        Object literal = predicate.asLiteralPredicate().literal().value();
        boolean exact = true;
        if (type.typeId() == Type.TypeID.DECIMAL) {
            Types.DecimalType decimal = (Types.DecimalType) type;
            BigDecimal floor = ((BigDecimal) literal).setScale(decimal.scale(), RoundingMode.FLOOR);
            if (floor.precision() > decimal.precision()) {
                throw unknown(predicate);
            }
            exact = floor.compareTo((BigDecimal) literal) == 0;
            literal = floor;
        } else if (type.typeId() == Type.TypeID.TIME) {
            exact = (Long) literal % 1000 == 0;
        } else if (type.typeId() == Type.TypeID.UUID) {
            throw unknown(predicate);
        }
        List<Object> value = List.of(RowDataUtil.convertConstant(type, literal));
        if (exact) {
            return Filter.test(test, field, value);
        }
        // The literal lies between this value of the field's type and the next.
        if (test == Test.EQUAL) {
            return alwaysFalse();
        }
        boolean less = test == Test.LESS || test == Test.LESS_OR_EQUAL;
        return Filter.test(less ? Test.LESS_OR_EQUAL : Test.GREATER, field, value);
    }

    private static Declined unknown(BoundPredicate<?> predicate) {
        return new Declined(
                "the filter on "
                        + predicate.ref().name()
                        + " that is pushed into it has no native form");
    }
}
