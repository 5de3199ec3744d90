package millrace.lab.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import millrace.lab.engine.Calc;
import millrace.lab.engine.NativeCalc;
import millrace.lab.engine.Session;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.SignatureFile;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlOperator;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.calcite.FlinkTypeSystem;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FuzzerTest {
    @TempDir Path folder;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final Report report = new Report(new PrintStream(printed, true, UTF_8));

    @Test
    void theEnginesAgree() {
        String output = fuzz(SignatureFile.readAll(), 1500, Session::ours);
        assertThat(report.differing()).as(output).isZero();
        assertThat(report.whollyNative()).as(output).isGreaterThan(report.compared() * 9 / 10);
        assertThat(report.skipped()).as(output).isLessThan(report.compared() / 10);
    }

    @Test
    void aWrongValueIsFoundAndShrunk() {
        String file =
                """
                <: {INT column} < {INT column}
                AND: {BOOLEAN} AND {INT column} < {INT column} + 1
                """;
        String output =
                fuzz(
                        SignatureFile.parse("planted", file),
                        40,
                        planting(
                                FlinkSqlOperatorTable.LESS_THAN,
                                FlinkSqlOperatorTable.LESS_THAN_OR_EQUAL));
        assertThat(output)
                .contains("-- Flink:    [false]\n-- Millrace: [true]")
                .containsPattern(
                        "'rows' = '\n\\{\"id\": 0, \"(c\\d+)\": (-?\\d+), \"(c\\d+)\": \\2}\n'\\);\n"
                                + "-- query: fuzzed_\\d+\nSELECT \\1 < \\3 FROM t;");
    }

    @Test
    void aWrongFailureIsFound() {
        String output =
                fuzz(
                        SignatureFile.parse("planted", "*: {INT column} * 0 * {INT column}"),
                        10,
                        planting(FlinkSqlOperatorTable.MULTIPLY, FlinkSqlOperatorTable.DIVIDE));
        assertThat(output)
                .contains("-- Flink:    [0]\n-- Millrace: throws java.lang.ArithmeticException");
    }

    @Test
    void whatExhaustsStockIsSkipped() {
        String file = "REPEAT: REPEAT('abcdefgh', {INT column huge})\npool huge: 200000000";
        try (Judge judge = new Judge(folder.resolve("current.sql"), Session::ours)) {
            List<Signature> signatures = SignatureFile.parse("huge", file);
            new Fuzzer(judge, report, 1, 1, signatures, signatures).runRound();
        }
        assertThat(report.differing()).isZero();
        assertThat(report.skipped()).isPositive();
    }

    private String fuzz(
            List<Signature> signatures, int count, BiFunction<Session, Calc, NativeCalc> planOurs) {
        try (Judge judge = new Judge(folder.resolve("current.sql"), planOurs)) {
            Fuzzer fuzzer = new Fuzzer(judge, report, 1, 3, signatures, signatures);
            while (report.compared() + report.skipped() < count) {
                fuzzer.runRound();
            }
        }
        report.printSummary();
        return printed.toString(UTF_8);
    }

    /** Gives Millrace alone another operator. */
    private static BiFunction<Session, Calc, NativeCalc> planting(
            SqlOperator right, SqlOperator wrong) {
        RexBuilder builder =
                new RexBuilder(
                        new FlinkTypeFactory(
                                FuzzerTest.class.getClassLoader(), FlinkTypeSystem.INSTANCE));
        RexShuttle plant =
                new RexShuttle() {
                    @Override
                    public RexNode visitCall(RexCall original) {
                        RexCall call = (RexCall) super.visitCall(original);
                        return call.getOperator() == right
                                ? builder.makeCall(call.getType(), wrong, call.getOperands())
                                : call;
                    }
                };
        return (session, calc) ->
                session.ours(
                        new Calc(
                                calc.input(),
                                plant.apply(calc.projection()),
                                plant.apply(calc.condition())));
    }
}
