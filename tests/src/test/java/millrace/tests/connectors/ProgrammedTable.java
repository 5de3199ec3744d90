package millrace.tests.connectors;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** The 'programmed' connector: inserts that a test's own function makes, in this JVM. */
public final class ProgrammedTable extends PlayedTable {
    private static final ConfigOption<Integer> COUNT =
            ConfigOptions.key("count").intType().noDefaultValue();
    private static final ConfigOption<Integer> PROGRAM =
            ConfigOptions.key("program").intType().noDefaultValue();
    private static final List<IntFunction<RowData>> PROGRAMS = new CopyOnWriteArrayList<>();

    /** The content of a WITH clause for a table of {@code count} rows. */
    public static synchronized String options(int count, IntFunction<RowData> rowAtIndex) {
        PROGRAMS.add(rowAtIndex);
        return "'connector' = 'programmed', 'count' = '%d', 'program' = '%d'"
                .formatted(count, PROGRAMS.size() - 1);
    }

    @Override
    public String factoryIdentifier() {
        return "programmed";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(COUNT, PROGRAM);
    }

    @Override
    Rows rows(RowType type, ReadableConfig options) {
        return new Program(options.get(COUNT), options.get(PROGRAM));
    }

    private record Program(int size, int number) implements Rows {
        @Override
        public RowKind kind(int index) {
            return RowKind.INSERT;
        }

        @Override
        public RowData get(int index) {
            return PROGRAMS.get(number).apply(index);
        }
    }
}
