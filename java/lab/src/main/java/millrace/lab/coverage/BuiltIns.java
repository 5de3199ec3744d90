package millrace.lab.coverage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlTableFunction;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionKind;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Flink's scalar functions and operators, by their names in SQL. */
final class BuiltIns {
    /** What Flink lists among its scalar functions and operators, and is no scalar SQL function. */
    static final Map<String, List<String>> NOT_COUNTED = new LinkedHashMap<>();

    /** Where the name of a definition or an operator is not what one writes. */
    private static final Map<String, String> SQL_NAMES =
            Map.ofEntries(
                    Map.entry("AT", "ITEM"),
                    Map.entry("BETWEEN ASYMMETRIC", "BETWEEN"),
                    Map.entry("CURRENTDATABASE", "CURRENT_DATABASE"),
                    Map.entry("IFTHENELSE", "CASE"),
                    Map.entry("IS_JSON", "IS JSON VALUE"),
                    Map.entry("LOWERCASE", "LOWER"),
                    Map.entry("NOT BETWEEN ASYMMETRIC", "NOT BETWEEN"),
                    Map.entry("NOTBETWEEN", "NOT BETWEEN"),
                    Map.entry("REINTERPRET_CAST", "REINTERPRET"),
                    Map.entry("TEMPORALOVERLAPS", "OVERLAPS"),
                    Map.entry("UPPERCASE", "UPPER"));

    static {
        leaveOut(
                "The syntax of queries",
                "$LITERALCHAIN, $SCALAR_QUERY, AS, DEFAULT, DESC, DESCRIPTOR, EXCEPT, EXCEPT ALL,"
                        + " EXISTS, IGNORE NULLS, INTERSECT, INTERSECT ALL, NULLS FIRST, NULLS LAST,"
                        + " RESPECT NULLS, UNION, UNION ALL");
        leaveOut(
                "Parts of MATCH_RECOGNIZE",
                "CLASSIFIER, FINAL, FIRST, LAST, MATCH_PROCTIME, MATCH_ROWTIME, NEXT, PREV, RUNNING,"
                        + " SKIP TO FIRST, SKIP TO LAST");
        leaveOut("Auxiliaries of watermarks", "CURRENT_WATERMARK, SOURCE_WATERMARK");
        leaveOut(
                "What the planner writes for other calls",
                "/INT, AGG_DECIMAL_MINUS, AGG_DECIMAL_PLUS, HIVE_AGG_DECIMAL_PLUS, PROCTIME_MATERIALIZE, REINTERPRET,"
                        + " SEARCH, STREAMRECORD_TIMESTAMP");
        leaveOut("What stock Flink cannot run", "MULTISET");
    }

    private BuiltIns() {}

    static SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>();
        for (BuiltInFunctionDefinition definition : BuiltInFunctionDefinitions.getDefinitions()) {
            if (definition.getKind() == FunctionKind.SCALAR && !definition.isInternal()) {
                names.add(sqlName(definition.getSqlName()));
            }
        }
        for (SqlOperator operator : FlinkSqlOperatorTable.instance(false).getOperatorList()) {
            if (!(operator instanceof SqlAggFunction
                    || operator instanceof SqlTableFunction
                    || operator.isGroup()
                    || operator.isGroupAuxiliary())) {
                names.add(sqlName(operator.getName()));
            }
        }
        NOT_COUNTED.values().forEach(names::removeAll);
        return names;
    }

    private static String sqlName(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return SQL_NAMES.getOrDefault(upper, upper);
    }

    private static void leaveOut(String rule, String names) {
        NOT_COUNTED.put(rule, List.of(names.split(", ")));
    }
}
