package millrace.lab.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import millrace.lab.data.Types;
import millrace.lab.engine.Calc;
import millrace.runtime.lines.FlinkLine;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Finds the queries that would show a difference which docs/exactness.md lists. */
final class KnownDifferences {
    private KnownDifferences() {}

    /** Whether a result may be a decimal whose scale is not that of its type. */
    static boolean mislabelsScale(Calc calc) {
        return calc.projection().stream()
                .anyMatch(
                        field ->
                                Types.contains(
                                                FlinkTypeFactory.toLogicalType(field.getType()),
                                                t -> t.is(LogicalTypeRoot.DECIMAL))
                                        && contains(field, KnownDifferences::changesScale));
    }

    /** Whether a result may be an object that cannot be serialized as its type says. */
    static boolean misplacesFields(Calc calc) {
        return contains(calc, KnownDifferences::movesFields);
    }

    /** Whether a timestamp's extra digits could get into an array or a map. */
    static boolean collectsValues(Calc calc) {
        return contains(calc, KnownDifferences::isCollection);
    }

    /** Whether a call may put byte arrays into a HashMap, which orders them by their identities. */
    static boolean hashesByIdentity(Calc calc) {
        return contains(calc, node -> node instanceof RexCall && hasBinaryKeys(node.getType()));
    }

    /** Whether a cast may read a NULL element as a nested value, from whatever bytes are near. */
    static boolean readsStrayBytes(Calc calc) {
        return contains(
                calc,
                node ->
                        node instanceof RexCall call
                                && call.getOperator().getName().endsWith("CAST")
                                && forbidsNestedNull(
                                        FlinkTypeFactory.toLogicalType(
                                                call.getOperands().get(0).getType()),
                                        FlinkTypeFactory.toLogicalType(call.getType())));
    }

    /** Whether it meets one of the bugs in docs/flink-versions.md, whose fixes we follow. */
    static boolean meetsAnOldBug(Calc calc) {
        return FlinkLine.V1_20.isRunning()
                && contains(
                        calc,
                        node ->
                                node instanceof RexCall call
                                        && (ordersAMapByChance(call)
                                                || deniesANullElement(call)
                                                || comparesRows(call)));
    }

    private static boolean ordersAMapByChance(RexCall call) {
        boolean rebuilds =
                call.isA(SqlKind.CASE) && call.getType().getSqlTypeName() == SqlTypeName.MULTISET;
        return rebuilds
                || (call.isA(SqlKind.MAP_VALUE_CONSTRUCTOR) && call.getOperands().size() > 2);
    }

    private static boolean comparesRows(RexCall call) {
        return call.isA(SqlKind.COMPARISON) && call.getOperands().get(0).getType().isStruct();
    }

    /** The elements of all operands are then read as those of one that has no NULL. */
    private static boolean deniesANullElement(RexCall call) {
        return call.getOperator().getName().startsWith("ARRAY_")
                && call.getOperands().stream()
                                .map(RexNode::getType)
                                .map(
                                        type ->
                                                Objects.requireNonNullElse(
                                                                type.getComponentType(), type)
                                                        .isNullable())
                                .distinct()
                                .count()
                        > 1;
    }

    private static boolean forbidsNestedNull(LogicalType from, LogicalType to) {
        for (int i = 0; i < Math.min(from.getChildren().size(), to.getChildren().size()); i++) {
            LogicalType part = from.getChildren().get(i);
            LogicalType target = to.getChildren().get(i);
            boolean forbids = Types.isCollection(from) && part.isNullable() && !target.isNullable();
            if ((forbids && !part.getChildren().isEmpty()) || forbidsNestedNull(part, target)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasBinaryKeys(RelDataType type) {
        if (type.isStruct()) {
            return type.getFieldList().stream().anyMatch(field -> hasBinaryKeys(field.getType()));
        }
        RelDataType key =
                type.getSqlTypeName() == SqlTypeName.MULTISET
                        ? type.getComponentType()
                        : type.getKeyType();
        return (key != null && SqlTypeUtil.isBinary(key))
                || Stream.of(type.getComponentType(), type.getValueType())
                        .anyMatch(part -> part != null && hasBinaryKeys(part));
    }

    private static boolean contains(Calc calc, Predicate<RexNode> test) {
        return Stream.concat(Stream.ofNullable(calc.condition()), calc.projection().stream())
                .anyMatch(root -> contains(root, test));
    }

    private static boolean isCollection(RexNode node) {
        return node.getType().getComponentType() != null || node.getType().getKeyType() != null;
    }

    private static boolean changesScale(RexNode node) {
        return roundsByColumn(node) || movesFields(node);
    }

    /** The result's type lists the fields in another order than that of their values. */
    private static boolean movesFields(RexNode node) {
        if (!(node instanceof RexCall call)
                || !call.getOperator().getName().equals("OBJECT_UPDATE")) {
            return false;
        }
        RelDataType object = call.getOperands().get(0).getType();
        List<RelDataType> values = new ArrayList<>(RelOptUtil.getFieldTypeList(object));
        for (int i = 1; i < call.getOperands().size(); i += 2) {
            String name = RexLiteral.stringValue(call.getOperands().get(i));
            values.set(
                    object.getFieldNames().indexOf(name), call.getOperands().get(i + 1).getType());
        }
        return !values.equals(RelOptUtil.getFieldTypeList(call.getType()));
    }

    private static boolean roundsByColumn(RexNode node) {
        return node instanceof RexCall call
                && call.getOperator().getName().matches("ROUND|TRUNCATE")
                && call.getType().getSqlTypeName() == SqlTypeName.DECIMAL
                && call.getOperands().size() == 2
                && !(call.getOperands().get(1) instanceof RexLiteral);
    }

    private static boolean contains(RexNode node, Predicate<RexNode> test) {
        return test.test(node)
                || (node instanceof RexFieldAccess access
                        && contains(access.getReferenceExpr(), test))
                || (node instanceof RexCall call
                        && call.getOperands().stream().anyMatch(o -> contains(o, test)));
    }
}
