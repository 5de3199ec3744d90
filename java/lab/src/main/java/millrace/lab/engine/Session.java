package millrace.lab.engine;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import millrace.lab.data.Column;
import millrace.planner.DetachedPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecCalc;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecValues;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCalc;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Either;

/**
 * Flink's parser and optimizer over one table {@code t}, whose columns change from query to query,
 * and both engines' operators for the Calc that comes out. What Flink cannot plan throws.
 */
public final class Session {
    /** An expression that Flink has validated, and not yet optimized. */
    public record Parsed(List<Column> columns, Calc calc) {
        public LogicalType type() {
            return calc.output().getTypeAt(0);
        }
    }

    private final TableEnvironmentImpl environment;
    private final PlannerBase planner;
    private final TableConfig config;
    private final DetachedPlanner nativePlanner;

    private Settings settings;

    public Session(Map<String, String> options) {
        environment =
                TableEnvironmentImpl.create(
                        EnvironmentSettings.newInstance()
                                .withConfiguration(Configuration.fromMap(options))
                                .withClassLoader(NoTask.LOADER)
                                .build());
        environment.loadModule("lab", new EmptySource());
        planner = (PlannerBase) environment.getPlanner();
        config = environment.getConfig();
        nativePlanner = new DetachedPlanner(planner);
        use(Settings.PLAIN);
    }

    public Settings settings() {
        return settings;
    }

    public void use(Settings next) {
        if (!next.equals(settings)) {
            settings = next;
            next.options().forEach(config::set);
            planner.beforeTranslation();
        }
    }

    public Parsed parse(String expression, List<Column> columns) {
        RelNode query = parseQuery("SELECT " + expression + " FROM t", columns);
        if (!(query instanceof Project project && project.getInput() instanceof TableScan)) {
            throw new TableException("It is no projection.");
        }
        return new Parsed(
                columns, new Calc(rowOf(project.getInput()), project.getProjects(), null));
    }

    /**
     * Optimizes them as one SELECT, which costs little more than one does, and parts them again. A
     * constant that fails makes the whole SELECT fail, so that is halved until it is found.
     */
    public List<Either<Calc, Throwable>> optimize(List<Parsed> expressions) {
        try {
            return expressions.isEmpty()
                    ? List.of()
                    : optimizeTogether(expressions).stream()
                            .map(Either::<Calc, Throwable>Left)
                            .toList();
        } catch (Exception | AssertionError | VirtualMachineError e) {
            int size = expressions.size();
            if (size == 1) {
                return List.of(Either.Right(e));
            }
            List<Either<Calc, Throwable>> all =
                    new ArrayList<>(optimize(expressions.subList(0, size / 2)));
            all.addAll(optimize(expressions.subList(size / 2, size)));
            return all;
        }
    }

    @SuppressWarnings("deprecation") // Flink 1.20 has no other form of createProject.
    private List<Calc> optimizeTogether(List<Parsed> expressions) {
        Set<Column> columns = new LinkedHashSet<>();
        expressions.forEach(expression -> columns.addAll(expression.columns));
        RelNode table = parseQuery("SELECT id FROM t", List.copyOf(columns)).getInput(0);
        RowType all = rowOf(table);
        List<RexNode> projection = new ArrayList<>();
        expressions.forEach(e -> projection.addAll(e.calc.pick(0, all).projection()));
        Calc whole =
                optimize(
                        RelFactories.DEFAULT_PROJECT_FACTORY.createProject(
                                table, List.of(), projection, null));
        List<Calc> calcs = new ArrayList<>();
        expressions.forEach(e -> calcs.add(whole.pick(calcs.size(), e.calc.input())));
        return calcs;
    }

    public Calc plan(String query, List<Column> columns) {
        return optimize(parseQuery(query, columns));
    }

    /** Selects the numbers of the rows for which the projection is TRUE. */
    public Calc asFilter(Calc calc) {
        RexNode id =
                new RexInputRef(
                        0,
                        planner.getTypeFactory()
                                .createFieldTypeFromLogicalType(new IntType(false)));
        return new Calc(calc.input(), List.of(id), calc.projection().get(0));
    }

    public StockCalc stock(Calc calc, Consumer<RowData> sink) throws Exception {
        return new StockCalc(calc, config, sink);
    }

    public NativeCalc ours(Calc calc) {
        StreamExecCalc node =
                new StreamExecCalc(
                        config,
                        calc.projection(),
                        calc.condition(),
                        InputProperty.DEFAULT,
                        calc.output(),
                        "Calc");
        StreamExecValues source = new StreamExecValues(config, List.of(), calc.input(), "t");
        node.setInputEdges(List.of(ExecEdge.builder().source(source).target(node).build()));
        return new NativeCalc(nativePlanner.plan(node));
    }

    private RelNode parseQuery(String query, List<Column> columns) {
        Schema.Builder schema = Schema.newBuilder().column("id", DataTypes.INT().notNull());
        columns.forEach(column -> schema.column(column.name(), DataTypes.of(column.type())));
        environment.dropTemporaryTable("t");
        environment.createTemporaryTable(
                "t", TableDescriptor.forConnector("empty").schema(schema.build()).build());
        return ((PlannerQueryOperation) planner.getParser().parse(query).get(0)).getCalciteTree();
    }

    private Calc optimize(RelNode query) {
        if (!(planner.optimize(query) instanceof StreamPhysicalCalc calc
                && calc.getInput() instanceof TableScan)) {
            throw new TableException("It is not planned as one Calc.");
        }
        RexProgram program = calc.getProgram();
        return new Calc(
                rowOf(calc.getInput()),
                program.getProjectList().stream().map(program::expandLocalRef).toList(),
                program.getCondition() == null
                        ? null
                        : program.expandLocalRef(program.getCondition()));
    }

    private static RowType rowOf(RelNode node) {
        return FlinkTypeFactory.toLogicalRowType(node.getRowType());
    }
}
