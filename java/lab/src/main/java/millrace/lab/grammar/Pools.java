package millrace.lab.grammar;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.lab.data.Forms;
import millrace.lab.data.Numbers;
import millrace.lab.data.Parts;
import millrace.lab.data.Types;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Session;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** The values of pools. Flink computes those that are not plain texts or numbers. */
final class Pools {
    private record Key(List<String> literals, LogicalType type) {}

    private final Session session;
    private final Map<Key, List<Object>> values = new HashMap<>();

    Pools(Session session) {
        this.session = session;
    }

    /** Without NULL, and without what the type cannot hold. */
    List<Object> values(List<String> literals, LogicalType type) {
        return values.computeIfAbsent(
                new Key(literals, type.copy(true)),
                key -> literals.stream().flatMap(sql -> value(sql, key.type).stream()).toList());
    }

    static boolean isPlain(String sql, LogicalType type) {
        return Types.isText(type)
                ? sql.matches("(?s)'[^']*+(?:''[^']*+)*+'")
                : type.is(LogicalTypeFamily.NUMERIC)
                        && sql.matches("-?\\d+(\\.\\d+)?([eE]-?\\d+)?");
    }

    Optional<Object> value(String sql, LogicalType type) {
        if (isPlain(sql, type)) {
            return Optional.ofNullable(
                    Types.isText(type)
                            ? StringData.fromString(
                                    sql.substring(1, sql.length() - 1).replace("''", "'"))
                            : Numbers.of(new BigDecimal(sql), type));
        }
        try {
            String cast =
                    sql.startsWith("INTERVAL")
                            ? sql
                            : "CAST(" + sql + " AS " + Types.sql(type) + ")";
            Calc calc = session.parse(cast, List.of()).calc();
            List<Object> result = new ArrayList<>();
            session.stock(calc, row -> result.addAll(Parts.of(row, calc.output())))
                    .process(GenericRowData.of(0));
            return Optional.ofNullable(Forms.objects(result.get(0), type));
        } catch (Exception | AssertionError notOfThatType) {
            return Optional.empty();
        }
    }
}
