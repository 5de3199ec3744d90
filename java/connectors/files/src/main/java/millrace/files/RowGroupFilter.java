package millrace.files;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.CAST;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import millrace.columnar.Comparison;
import millrace.columnar.Filter;
import millrace.columnar.Filter.Test;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;

/**
 * Weakens the filters that Flink pushed into a source to one that statistics can judge. It passes
 * every row that they pass. An empty result stands for a filter that passes all.
 */
final class RowGroupFilter {
    private final RowType type;
    private final List<String> names;

    /**
     * @param names the table's name for each field, or null if it is not in the files
     */
    RowGroupFilter(RowType type, List<String> names) {
        this.type = type;
        this.names = names;
    }

    Optional<Filter> of(List<ResolvedExpression> conjuncts) {
        List<Filter> known = convertAll(conjuncts);
        return known.isEmpty() ? Optional.empty() : Optional.of(Filter.and(known));
    }

    private List<Filter> convertAll(List<ResolvedExpression> conditions) {
        List<Filter> known = new ArrayList<>();
        conditions.forEach(condition -> convert(condition).ifPresent(known::add));
        return known;
    }

    /** The planner has already moved each NOT into the comparisons. */
    private Optional<Filter> convert(ResolvedExpression condition) {
        if (!(condition instanceof CallExpression)) {
            return Optional.empty();
        }
        FunctionDefinition function = ((CallExpression) condition).getFunctionDefinition();
        List<ResolvedExpression> operands = condition.getResolvedChildren();
        if (function == AND) {
            return of(operands);
        }
        if (function == OR) {
            return Optional.of(convertAll(operands))
                    .filter(known -> known.size() == operands.size())
                    .map(Filter::or);
        }
        if (function == IS_NULL || function == IS_NOT_NULL) {
            return field(operands.get(0))
                    .map(field -> Filter.test(Test.IS_NULL, field, List.of()))
                    .map(isNull -> function == IS_NULL ? isNull : Filter.not(isNull));
        }
        return Comparison.of((CallExpression) condition).flatMap(this::compare);
    }

    private Optional<Filter> compare(Comparison comparison) {
        int[] field = field(comparison.subject).orElse(null);
        Object value = field == null ? null : value(comparison.literal, typeAt(field)).orElse(null);
        if (value == null) {
            return Optional.empty();
        }
        List<Filter> any = new ArrayList<>();
        comparison.tests.forEach(test -> any.add(Filter.test(test, field, List.of(value))));
        return Optional.of(Filter.or(any));
    }

    /** The place of a primitive field, seen through a cast to a wider integer. */
    private Optional<int[]> field(ResolvedExpression expression) {
        String[] path;
        if (expression instanceof FieldReferenceExpression) {
            path = new String[] {((FieldReferenceExpression) expression).getName()};
        } else if (expression instanceof NestedFieldReferenceExpression) {
            path = ((NestedFieldReferenceExpression) expression).getFieldNames();
        } else {
            return widensInteger(expression)
                    ? field(expression.getResolvedChildren().get(0))
                    : Optional.empty();
        }
        int[] field = new int[path.length];
        LogicalType current = type;
        for (int i = 0; i < path.length; i++) {
            if (!(current instanceof RowType)) {
                return Optional.empty();
            }
            field[i] = (i == 0 ? names : ((RowType) current).getFieldNames()).indexOf(path[i]);
            if (field[i] < 0) {
                return Optional.empty();
            }
            current = current.getChildren().get(field[i]);
        }
        return current.is(LogicalTypeFamily.PREDEFINED) ? Optional.of(field) : Optional.empty();
    }

    private static boolean widensInteger(ResolvedExpression expression) {
        if (!(expression instanceof CallExpression)
                || ((CallExpression) expression).getFunctionDefinition() != CAST) {
            return false;
        }
        LogicalType from =
                expression.getResolvedChildren().get(0).getOutputDataType().getLogicalType();
        LogicalType to = expression.getOutputDataType().getLogicalType();
        return to.is(LogicalTypeFamily.INTEGER_NUMERIC)
                && from.is(LogicalTypeFamily.INTEGER_NUMERIC)
                && LogicalTypeCasts.supportsImplicitCast(from, to);
    }

    private LogicalType typeAt(int[] field) {
        LogicalType current = type;
        for (int position : field) {
            current = current.getChildren().get(position);
        }
        return current;
    }

    /**
     * The literal as one of the column's values, if it is one exactly, and if Flink compares them
     * in Parquet's order. That of floats differs in NaN and zeros, and that of texts beyond ASCII.
     */
    private static Optional<?> value(ValueLiteralExpression literal, LogicalType column) {
        LogicalType type = literal.getOutputDataType().getLogicalType();
        if (column.is(LogicalTypeFamily.EXACT_NUMERIC)
                && type.is(LogicalTypeFamily.EXACT_NUMERIC)) {
            return literal.getValueAs(BigDecimal.class).flatMap(value -> number(value, column));
        }
        switch (column.getTypeRoot()) {
            case VARCHAR:
                return literal.getValueAs(String.class)
                        .filter(text -> text.chars().allMatch(c -> c < 0x80) && !text.endsWith(" "))
                        .map(StringData::fromString);
            case DATE:
                return literal.getValueAs(LocalDate.class)
                        .filter(date -> type.is(column.getTypeRoot()))
                        .map(date -> (int) date.toEpochDay());
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return literal.getValueAs(LocalDateTime.class)
                        .filter(time -> type.is(column.getTypeRoot()))
                        .map(TimestampData::fromLocalDateTime);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return literal.getValueAs(Instant.class)
                        .filter(time -> type.is(column.getTypeRoot()))
                        .map(TimestampData::fromInstant);
            default:
                return Optional.empty();
        }
    }

    private static Optional<Object> number(BigDecimal value, LogicalType column) {
        try {
            switch (column.getTypeRoot()) {
                case TINYINT:
                    return Optional.of(value.byteValueExact());
                case SMALLINT:
                    return Optional.of(value.shortValueExact());
                case INTEGER:
                    return Optional.of(value.intValueExact());
                case BIGINT:
                    return Optional.of(value.longValueExact());
                default:
                    DecimalType decimal = (DecimalType) column;
                    int scale = decimal.getScale();
                    return Optional.ofNullable(
                            DecimalData.fromBigDecimal(
                                    value.setScale(scale), decimal.getPrecision(), scale));
            }
        } catch (ArithmeticException inexact) {
            return Optional.empty();
        }
    }
}
