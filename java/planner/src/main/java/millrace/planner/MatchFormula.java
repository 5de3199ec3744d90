package millrace.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPatternFieldRef;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;
import org.apache.flink.table.planner.plan.utils.MatchUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.types.logical.RowType;

/**
 * Turns a condition of DEFINE, or the MEASURES, into ordinary expressions over the input's fields
 * and derived ones, and says how to derive those from a match (operators/match/formula.h).
 */
final class MatchFormula extends RexShuttle {
    private static final String ANY_VARIABLE = "*";

    /** What the formulas of a node share. */
    static final class Scope {
        final List<Object> derivedFields = new ArrayList<>();

        private final RowType input;
        private final List<String> variables;
        private final FlinkTypeFactory types;
        private final RexBuilder builder;

        Scope(RowType input, List<String> variables, FlinkTypeFactory types) {
            this.input = input;
            this.variables = variables;
            this.types = types;
            builder = new RexBuilder(types);
        }

        /** Flink's code takes the type from the input, whatever the plan says. */
        private RexInputRef field(int index) {
            return new RexInputRef(
                    index, types.createFieldTypeFromLogicalType(input.getTypeAt(index)));
        }

        private RexInputRef derive(String name, RelDataType type) {
            derivedFields.add(Map.of("name", name, "type", type));
            return new RexInputRef(input.getFieldCount() + derivedFields.size() - 1, type);
        }

        /** A SUBSET gets a number that no row has, as Flink finds none for it. */
        private int numberOf(String variable) {
            int number = variables.indexOf(variable);
            return number >= 0 || variable.equals(ANY_VARIABLE) ? number : variables.size();
        }
    }

    private final Scope scope;
    private final String definedVariable;

    /** The fields that are read of each row, which has a variable, a direction and an offset. */
    private final Map<List<Object>, Map<Integer, RexInputRef>> references = new LinkedHashMap<>();

    private final Map<String, MatchAggregates> aggregations = new LinkedHashMap<>();
    private final List<Integer> timeColumns = new ArrayList<>();

    private boolean fromFirst;
    private int offset;
    private boolean isInAggregate;

    private MatchFormula(Scope scope, String definedVariable) {
        this.scope = scope;
        this.definedVariable = definedVariable;
    }

    static Map<String, Object> define(String variable, RexNode condition, Scope scope) {
        MatchFormula formula = new MatchFormula(scope, variable);
        return formula.describe("condition", condition.accept(formula));
    }

    static Map<String, Object> measure(int[] partition, List<RexNode> measures, Scope scope) {
        MatchFormula formula = new MatchFormula(scope, null);
        List<RexNode> projections = new ArrayList<>();
        for (int field : partition) {
            projections.add(formula.reference(ANY_VARIABLE, true, 0, field));
        }
        measures.forEach(measure -> projections.add(measure.accept(formula)));
        return formula.describe("projections", projections);
    }

    @Override
    public RexNode visitPatternFieldRef(RexPatternFieldRef ref) {
        String variable = ref.getAlpha();
        boolean endsWithCurrentRow =
                definedVariable != null
                        && (variable.equals(definedVariable) || variable.equals(ANY_VARIABLE));
        return isInAggregate || (endsWithCurrentRow && !fromFirst && offset == 0)
                ? scope.field(ref.getIndex())
                : reference(variable, fromFirst, offset, ref.getIndex());
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
        return scope.builder.makeFieldAccess(
                access.getReferenceExpr().accept(this), access.getField().getIndex());
    }

    @Override
    public RexNode visitCall(RexCall call) {
        if (call.isA(List.of(SqlKind.FIRST, SqlKind.LAST, SqlKind.PREV, SqlKind.NEXT))) {
            return navigate(call);
        }
        if (call.isA(SqlKind.FINAL)) {
            return call.getOperands().get(0).accept(this);
        }
        if (call.getOperator() instanceof SqlAggFunction) {
            return aggregate(call);
        }
        if (call.getOperator() == FlinkSqlOperatorTable.MATCH_PROCTIME) {
            return scope.builder.makeCall(
                    scope.types.createProctimeIndicatorType(true),
                    FlinkSqlOperatorTable.PROCTIME,
                    List.of());
        }
        if (call.getOperator() == FlinkSqlOperatorTable.MATCH_ROWTIME) {
            boolean isLocal = FlinkTypeFactory.isTimestampLtzIndicatorType(call.getType());
            RexInputRef time =
                    scope.derive(
                            "MATCH_ROWTIME()",
                            scope.types.createRowtimeIndicatorType(true, isLocal));
            timeColumns.add(time.getIndex());
            return time;
        }
        return super.visitCall(call);
    }

    /** PREV and NEXT have the offset 0. As in Flink, a nested call ends the outer one's effect. */
    private RexNode navigate(RexCall call) {
        fromFirst = call.isA(SqlKind.FIRST);
        offset = RexLiteral.intValue(call.getOperands().get(1));
        RexNode value = call.getOperands().get(0).accept(this);
        fromFirst = false;
        offset = 0;
        return value;
    }

    private RexNode aggregate(RexCall call) {
        String variable = call.accept(new MatchUtil.AggregationPatternVariableFinder()).get();
        MatchFormula overOneRow = new MatchFormula(scope, definedVariable);
        overOneRow.isInAggregate = true;
        RexCall rewritten = call.clone(call.getType(), overOneRow.visitList(call.getOperands()));
        String name =
                FlinkRexUtil.getExpressionString(
                        rewritten, JavaScalaConversionUtil.toScala(scope.input.getFieldNames()));
        return aggregations
                .computeIfAbsent(variable, v -> new MatchAggregates())
                .resultOf(rewritten, () -> scope.derive(name, call.getType()));
    }

    private RexInputRef reference(String variable, boolean first, int distance, int field) {
        String name =
                (first ? "FIRST(" : "LAST(")
                        + (variable.equals(ANY_VARIABLE) ? "" : variable + ".")
                        + scope.input.getFieldNames().get(field)
                        + (distance == 0 ? ")" : ", " + distance + ")");
        return references
                .computeIfAbsent(
                        List.of(scope.numberOf(variable), first, distance),
                        row -> new LinkedHashMap<>())
                .computeIfAbsent(field, f -> scope.derive(name, scope.field(f).getType()));
    }

    private Map<String, Object> describe(String member, Object expressions) {
        List<Object> rows = new ArrayList<>();
        references.forEach((row, fields) -> rows.add(describeReference(row, fields)));
        List<Object> aggregated = new ArrayList<>();
        aggregations.forEach(
                (variable, calls) ->
                        aggregated.add(calls.describe(scope.numberOf(variable), scope.builder)));
        Map<String, Object> json = new HashMap<>();
        json.put(member, expressions);
        json.put("references", rows);
        json.put("aggregations", aggregated);
        json.put("timeColumns", timeColumns);
        return json;
    }

    private static Object describeReference(List<Object> row, Map<Integer, RexInputRef> fields) {
        List<Object> reads =
                fields.entrySet().stream()
                        .map(f -> Map.of("field", f.getKey(), "column", f.getValue().getIndex()))
                        .collect(Collectors.toList());
        return Map.of(
                "variable", row.get(0),
                "fromFirst", row.get(1),
                "offset", row.get(2),
                "fields", reads);
    }
}
