package millrace.lab.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import millrace.lab.data.Column;
import millrace.lab.data.Dice;
import millrace.lab.data.Forms;
import millrace.lab.data.Mood;
import millrace.lab.data.Types;
import millrace.lab.data.Values;
import millrace.lab.engine.Calc;
import millrace.lab.engine.NativeCalc;
import millrace.lab.engine.Session;
import millrace.lab.engine.StockCalc;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.operator.DetachedOperator;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.util.function.ThrowingConsumer;

/** One call over ordinary rows, for each engine. */
final class Workload {
    enum Form {
        OBJECTS,
        BINARY
    }

    /** Nanoseconds per row, on the form of rows that Flink is faster with. */
    record Times(Form form, double stock, double ours) {}

    private static final int BATCH_ROWS = 1024;
    private static final int ROWS = 4 * BATCH_ROWS;

    private final Session session;
    private final Calc calc;
    private final List<Column> columns;
    private final List<Object[]> values = new ArrayList<>();

    private long emitted;

    Workload(Session session, Calc calc, List<Column> columns) {
        this.session = session;
        this.calc = calc;
        this.columns = columns;
        Values random = new Values(new Dice(0), session.settings().zone(), Mood.ORDINARY);
        while (values.size() < ROWS) {
            values.add(random.row(columns, List.of(), false));
        }
    }

    Times timeBoth() throws Exception {
        double onObjects = timeStock(Form.OBJECTS);
        double onBinary = timeStock(Form.BINARY);
        Form form = onObjects < onBinary ? Form.OBJECTS : Form.BINARY;
        return new Times(form, Math.min(onObjects, onBinary), timeOurs(form));
    }

    private double timeStock(Form form) throws Exception {
        StockCalc stock = session.stock(calc, new Materializer(calc.output().getTypeAt(0)));
        RowLoop loop = RowLoop.create();
        return timeOverRows(
                form,
                rows -> {
                    for (int from = 0; from < ROWS; from += RowLoop.ROWS_PER_CALL) {
                        loop.feed(stock.operator(), rows, from);
                    }
                });
    }

    /** Of putting the fields that the Calc reads into columns. */
    double timeIn(Form form) throws Exception {
        String demand = session.ours(calc).inputDemand();
        try (BatchBuilder columns = new BatchBuilder(calc.input(), demand, BATCH_ROWS)) {
            return timeOverRows(
                    form,
                    rows -> {
                        for (RowData row : rows) {
                            columns.add(row);
                            if (columns.isFull()) {
                                columns.build();
                                columns.clear();
                            }
                        }
                    });
        }
    }

    /** Of making rows of all the input's fields from columns. */
    double timeOut() throws Exception {
        BatchRows reader = new BatchRows(calc.input());
        RowData[] made = new RowData[ROWS];
        try (BatchBuilder columns = new BatchBuilder(calc.input(), BatchBuilder.EVERYTHING, ROWS)) {
            rows(Form.BINARY).forEach(columns::add);
            reader.pointTo(columns.build());
            return Stopwatch.nanosPerRow(() -> Arrays.setAll(made, reader::copy), ROWS);
        }
    }

    private double timeOverRows(Form form, ThrowingConsumer<RowData[], Exception> work)
            throws Exception {
        // A string object keeps its bytes once it has made them, which no row of a job has yet.
        boolean spoils = form == Form.OBJECTS && Types.contains(calc.input(), Types::isText);
        Stopwatch.Pass pass =
                new Stopwatch.Pass() {
                    private RowData[] rows;

                    @Override
                    public boolean prepare() {
                        if (rows == null || spoils) {
                            rows = rows(form).toArray(RowData[]::new);
                        }
                        return spoils;
                    }

                    @Override
                    public void run() throws Exception {
                        work.accept(rows);
                    }
                };
        return Stopwatch.nanosPerRow(pass, ROWS);
    }

    /** Throws unless kernels have computed every row. */
    private double timeOurs(Form form) throws Exception {
        NativeCalc ours = session.ours(calc);
        if (!ours.jvmExpressions().isEmpty()) {
            throw new IllegalStateException("it has no kernel for " + ours.jvmExpressions());
        }
        List<RowData> rows = rows(form);
        List<BatchBuilder> builders = new ArrayList<>();
        try (DetachedOperator operator = ours.newOperator()) {
            for (int from = 0; from < ROWS; from += BATCH_ROWS) {
                builders.add(ours.toColumns(rows.subList(from, from + BATCH_ROWS)));
            }
            List<BatchRef> batches = builders.stream().map(BatchBuilder::build).toList();
            operator.open(batch -> emitted += batch.size());
            Stopwatch.Pass pass =
                    () -> {
                        emitted = 0;
                        for (BatchRef batch : batches) {
                            operator.process(batch);
                        }
                        if (emitted != ROWS || operator.rowsGivenToJvm() > 0) {
                            throw new IllegalStateException(
                                    "its kernels did not compute every row");
                        }
                    };
            return Stopwatch.nanosPerRow(pass, ROWS);
        } finally {
            builders.forEach(BatchBuilder::close);
        }
    }

    private List<RowData> rows(Form form) {
        RowDataSerializer serializer = new RowDataSerializer(calc.input());
        List<RowData> rows = new ArrayList<>();
        for (Object[] fields : values) {
            RowData row = Forms.row(rows.size(), fields, columns);
            rows.add(form == Form.BINARY ? serializer.toBinaryRow(row).copy() : row);
        }
        return rows;
    }
}
