package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecOverAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecRank;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSink;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSort;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * The nested rows that a query builds and that we would encode unlike Flink. Its ROW and CAST
 * reserve room for a NULL wide decimal or timestamp, and its serializers, like us, do not. Where an
 * operator finds rows by their bytes, key groups and savepoints would then differ from stock's.
 */
final class BuiltRows {
    private final List<LogicalType> types = new ArrayList<>();

    /** Requires: C++ accepts the stage, and the rows of the stages before it were added. */
    Optional<LogicalType> comparedBy(Stage stage) {
        if (types.isEmpty() || !(stage.isKeyed() || stage.owner instanceof StreamExecSort)) {
            return Optional.empty();
        }
        boolean comparesRows =
                stage.owner instanceof StreamExecJoin
                        || MultiJoinNodes.isOne(stage.owner)
                        || (stage.owner instanceof StreamExecOverAggregate
                                && !OverNodes.isOrderedByTime(stage.owner))
                        || stage.owner instanceof StreamExecRank
                        || stage.owner instanceof StreamExecSink
                        || stage.owner instanceof StreamExecSort
                        || stage.hasJvmAggregates();
        List<? extends LogicalType> compared =
                comparesRows
                        ? stage.node.inputs
                        : List.of(StockStates.keyOf(stage.transformation).toLogicalType());
        return compared.stream().flatMap(row -> findIn(row).stream()).findFirst();
    }

    void addThoseOf(Stage stage) {
        for (RexNode expression : stage.node.expressions()) {
            if (expression instanceof RexCall
                    && expression.getType().isStruct()
                    && expression.getKind().name().matches("ROW|CAST|SAFE_CAST")) {
                LogicalType row = FlinkTypeFactory.toLogicalType(expression.getType());
                if (row.getChildren().stream().anyMatch(BuiltRows::hasTwoNulls)) {
                    types.add(row);
                }
            }
        }
    }

    /** Arrays and maps keep Flink's bytes, whatever is in them. */
    private Optional<LogicalType> findIn(LogicalType row) {
        for (LogicalType field : row.getChildren()) {
            if (LogicalTypeChecks.isCompositeType(field)) {
                Optional<LogicalType> found =
                        types.stream().anyMatch(built -> haveOneShape(built, field))
                                ? Optional.of(field)
                                : findIn(field);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    private static boolean haveOneShape(LogicalType built, LogicalType field) {
        return rootsOf(built).equals(rootsOf(field));
    }

    private static List<LogicalTypeRoot> rootsOf(LogicalType row) {
        return row.getChildren().stream()
                .map(LogicalType::getTypeRoot)
                .collect(Collectors.toList());
    }

    private static boolean hasTwoNulls(LogicalType type) {
        if (!type.isNullable()) {
            return false;
        }
        if (type.is(LogicalTypeRoot.DECIMAL)) {
            return !DecimalData.isCompact(LogicalTypeChecks.getPrecision(type));
        }
        return type.is(LogicalTypeFamily.TIMESTAMP)
                && !TimestampData.isCompact(LogicalTypeChecks.getPrecision(type));
    }
}
