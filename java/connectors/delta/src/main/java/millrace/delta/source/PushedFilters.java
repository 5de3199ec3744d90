package millrace.delta.source;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.columnar.Comparison;
import millrace.delta.table.Condition;
import millrace.delta.table.Condition.Kind;
import millrace.delta.table.ValueText;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Finds the condition in a query's filter. What it does not understand may always hold. */
public final class PushedFilters {
    private PushedFilters() {}

    public static Condition condition(Expression filter) {
        if (filter instanceof FieldReferenceExpression) {
            return Condition.test(Kind.EQUAL, name(filter), "true");
        }
        if (!(filter instanceof CallExpression)) {
            return Condition.ALWAYS;
        }
        FunctionDefinition function = ((CallExpression) filter).getFunctionDefinition();
        List<Expression> operands = filter.getChildren();
        if (function == AND || function == OR) {
            List<Condition> parts =
                    operands.stream().map(PushedFilters::condition).collect(Collectors.toList());
            return function == AND ? Condition.all(parts) : Condition.any(parts);
        }
        Optional<Comparison> comparison = Comparison.of((CallExpression) filter);
        if (comparison.isPresent()) {
            return compare(comparison.get());
        }
        if (operands.size() != 1 || !(operands.get(0) instanceof FieldReferenceExpression)) {
            return Condition.ALWAYS;
        }
        String column = name(operands.get(0));
        if (function == IS_NULL || function == IS_NOT_NULL) {
            return Condition.test(
                    function == IS_NULL ? Kind.IS_NULL : Kind.IS_NOT_NULL, column, null);
        }
        return function == NOT ? Condition.test(Kind.EQUAL, column, "false") : Condition.ALWAYS;
    }

    private static Condition compare(Comparison comparison) {
        LogicalType type = comparison.subject.getOutputDataType().getLogicalType();
        Optional<String> text =
                comparison.subject instanceof FieldReferenceExpression
                        ? text(comparison.literal, type)
                        : Optional.empty();
        if (text.isEmpty()) {
            return Condition.ALWAYS;
        }
        String column = name(comparison.subject);
        return Condition.any(
                comparison.tests.stream()
                        .map(test -> Condition.test(Kind.valueOf(test.name()), column, text.get()))
                        .collect(Collectors.toList()));
    }

    /** Empty unless the literal is exactly a value of the type. */
    private static Optional<String> text(ValueLiteralExpression literal, LogicalType type) {
        LogicalType own = literal.getOutputDataType().getLogicalType();
        if (literal.isNull() || !Condition.isOrdered(type)) {
            return Optional.empty();
        }
        if (type.is(LogicalTypeFamily.CHARACTER_STRING)) {
            // From here on, Flink's order of texts depends on where they come from.
            return literal.getValueAs(String.class)
                    .filter(text -> text.chars().allMatch(c -> c < Character.MIN_SURROGATE));
        }
        if (type.is(LogicalTypeFamily.EXACT_NUMERIC) && own.is(LogicalTypeFamily.EXACT_NUMERIC)) {
            return literal.getValueAs(Object.class)
                    .map(number -> new BigDecimal(number.toString()).toPlainString())
                    .filter(text -> ValueText.tryParse(text, type).isPresent());
        }
        if (!own.is(type.getTypeRoot())) {
            return Optional.empty();
        }
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return literal.getValueAs(Boolean.class).map(String::valueOf);
            case DATE:
                return literal.getValueAs(LocalDate.class).map(String::valueOf);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return literal.getValueAs(LocalDateTime.class)
                        .flatMap(time -> text(TimestampData.fromLocalDateTime(time), type));
            default:
                return literal.getValueAs(Instant.class)
                        .flatMap(time -> text(TimestampData.fromInstant(time), type));
        }
    }

    private static Optional<String> text(TimestampData time, LogicalType type) {
        return Optional.of(ValueText.format(time, type))
                .filter(text -> ValueText.tryParse(text, type).equals(Optional.of(time)));
    }

    private static String name(Expression field) {
        return ((FieldReferenceExpression) field).getName();
    }
}
