package millrace.planner;

import java.math.BigDecimal;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlJsonConstructorNullClause;
import org.apache.flink.table.planner.codegen.JsonGenerateUtils;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Flink generates code for JSON() only as an operand of a constructor. */
final class StandaloneJson {
    private StandaloneJson() {}

    /** For a call of JSON(), what stands between the brackets of an array of it. */
    static RexNode wrap(RexNode expression, RexBuilder builder) {
        if (!JsonGenerateUtils.isJsonFunctionOperand(expression)) {
            return expression;
        }
        RexNode array =
                builder.makeCall(
                        FlinkSqlOperatorTable.JSON_ARRAY,
                        builder.makeFlag(SqlJsonConstructorNullClause.ABSENT_ON_NULL),
                        expression);
        return builder.makeCall(
                FlinkSqlOperatorTable.REGEXP_EXTRACT,
                array,
                builder.makeLiteral("(?s)\\A\\[(.+)]\\z"),
                builder.makeExactLiteral(BigDecimal.ONE));
    }
}
