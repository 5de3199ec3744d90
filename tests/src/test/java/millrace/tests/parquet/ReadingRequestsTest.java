package millrace.tests.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import millrace.columnar.Conventions;
import millrace.columnar.DecodedBatch;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import millrace.columnar.Filter;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.tests.lake.AllTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows and fields the native reader gives, against a model and flink-parquet's splits. */
class ReadingRequestsTest {
    private static final int ROWS = 1000;
    private static final AllTypes TABLE =
            new AllTypes(ROWS)
                    .only(
                            "c_boolean",
                            "c_tinyint",
                            "c_bigint",
                            "c_float",
                            "c_double",
                            "c_decimal5",
                            "c_decimal38",
                            "c_varchar",
                            "c_binary",
                            "c_timestamp6",
                            "c_row",
                            "c_array")
                    .tameTimes();
    private static final RowType TYPE = TABLE.type();
    private static final int ARRAY = TYPE.getFieldIndex("c_array");
    private static final int ROW = TYPE.getFieldIndex("c_row");

    @TempDir static Path folder;

    private record Condition(Filter filter, Predicate<RowData> model) {}

    private static Object valueAt(RowData row, int[] path) {
        Object value = row;
        for (int position : path) {
            value = value == null ? null : ((GenericRowData) value).getField(position);
        }
        return value;
    }

    private static byte[] bytes(Object value) {
        return value instanceof StringData text ? text.toBytes() : (byte[]) value;
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object a, Object b) {
        return a instanceof StringData || a instanceof byte[]
                ? Arrays.compareUnsigned(bytes(a), bytes(b))
                : ((Comparable<Object>) a).compareTo(b);
    }

    private static boolean passes(Filter.Test test, Object value, List<Object> literals) {
        if (value == null) {
            return test == Filter.Test.IS_NULL;
        }
        Object first = literals.isEmpty() ? null : literals.get(0);
        return switch (test) {
            case EQUAL, IN -> literals.stream().anyMatch(each -> compare(value, each) == 0);
            case LESS -> compare(value, first) < 0;
            case LESS_OR_EQUAL -> compare(value, first) <= 0;
            case GREATER -> compare(value, first) > 0;
            case GREATER_OR_EQUAL -> compare(value, first) >= 0;
            case STARTS_WITH -> {
                int differs = Arrays.mismatch(bytes(value), bytes(first));
                yield differs < 0 || differs == bytes(first).length;
            }
            case IS_NULL -> false;
            case IS_NAN -> value instanceof Number number && Double.isNaN(number.doubleValue());
        };
    }

    private static Condition draw(Random random, List<RowData> rows, int[] favourite, int depth) {
        if (depth > 0 && random.nextBoolean()) {
            Condition a = draw(random, rows, favourite, depth - 1);
            Condition b = draw(random, rows, favourite, depth - 1);
            List<Filter> both = List.of(a.filter, b.filter);
            return switch (random.nextInt(3)) {
                case 0 -> new Condition(Filter.and(both), a.model.and(b.model));
                case 1 -> new Condition(Filter.or(both), a.model.or(b.model));
                default -> new Condition(Filter.not(a.filter), a.model.negate());
            };
        }
        int[] path = random.nextInt(4) > 0 ? favourite : new int[] {random.nextInt(ARRAY)};
        List<Object> values =
                rows.stream().map(row -> valueAt(row, path)).filter(it -> it != null).toList();
        boolean isString = values.get(0) instanceof StringData || values.get(0) instanceof byte[];
        Filter.Test drawn = Filter.Test.values()[random.nextInt(Filter.Test.values().length)];
        Filter.Test test = drawn == Filter.Test.STARTS_WITH && !isString ? Filter.Test.IN : drawn;
        int count =
                switch (test) {
                    case IN -> random.nextInt(4);
                    case IS_NULL, IS_NAN -> 0;
                    default -> 1;
                };
        List<Object> literals = random.ints(count, 0, values.size()).mapToObj(values::get).toList();
        return new Condition(
                Filter.test(test, path, literals),
                row -> passes(test, valueAt(row, path), literals));
    }

    private static Path write(String name, List<RowData> rows) throws IOException {
        return FlinkFiles.write(
                folder.resolve(name),
                TYPE,
                rows,
                true,
                "block.size=4000",
                "write.int64.timestamp=true",
                "timestamp.time.unit=micros");
    }

    private static FileRequest request() {
        return new FileRequest(Outcome.byName(TYPE));
    }

    private static List<String> ids(ParquetScan scan, Path file, FileRequest request)
            throws IOException {
        Outcome outcome = Outcome.ofMillrace(scan, file, TYPE, request, r -> "" + r.getInt(0));
        assertThat(outcome.failure()).isNull();
        return outcome.rows();
    }

    @BeforeAll
    static void writeInOrder() throws IOException {
        write("ordered", TABLE.rows());
    }

    /** Each file is sorted by the field that most tests are about, so that statistics matter. */
    @Test
    void choosesTheRowsThatTheModelDoes() throws IOException {
        Random random = new Random(1);
        try (ParquetScan scan = new ParquetScan(TYPE, "[true]", 64, Conventions.DELTA)) {
            for (int field = 0; field <= ARRAY; field++) {
                int[] path = field == ARRAY ? new int[] {ROW, 1} : new int[] {field};
                List<RowData> rows = new ArrayList<>(TABLE.rows());
                rows.sort(
                        Comparator.comparing(
                                row -> valueAt(row, path),
                                Comparator.nullsFirst(ReadingRequestsTest::compare)));
                Path file = write("sorted" + field, rows);
                for (int round = 0; round < 60; round++) {
                    check(scan, file, rows, draw(random, rows, path, 3), random);
                }
            }
        }
    }

    private static void check(
            ParquetScan scan, Path file, List<RowData> rows, Condition condition, Random random)
            throws IOException {
        long[] ranges =
                random.nextBoolean()
                        ? new long[] {0, ROWS}
                        : random.longs(6, 0, ROWS + 50).sorted().toArray();
        long[] deleted = random.longs(random.nextInt(3) * 300L, 0, ROWS).sorted().toArray();
        int skip = random.nextInt(3) * random.nextInt(200);
        FileRequest request = request().ranges(ranges).skip(skip);
        request.without(LongStream.of(deleted).iterator());
        boolean filters = random.nextInt(6) > 0;
        if (filters) {
            request.filter(condition.filter);
        }
        List<String> expected =
                IntStream.range(0, ROWS)
                        .filter(i -> LongStream.of(ranges).filter(at -> at <= i).count() % 2 == 1)
                        .filter(i -> Arrays.binarySearch(deleted, i) < 0)
                        .mapToObj(rows::get)
                        .filter(row -> !filters || condition.model.test(row))
                        .skip(skip)
                        .map(row -> "" + row.getInt(0))
                        .toList();
        assertThat(ids(scan, file, request)).isEqualTo(expected);
    }

    @Test
    void aHintLeavesOutRowGroupsButCountsTheirRows() throws IOException {
        Path file = folder.resolve("ordered");
        Filter hint = Filter.test(Filter.Test.IN, new int[] {0}, List.of(250, 750));
        try (ParquetScan scan = new ParquetScan(TYPE, "[true]", 30, Conventions.DELTA)) {
            List<String> all = ids(scan, file, request().hint(hint));
            assertThat(all).contains("250", "750").hasSizeLessThan(ROWS / 2);
            int given = 0;
            try (ParquetReader reader = scan.open(Outcome.input(file), request().hint(hint))) {
                for (DecodedBatch batch; (batch = reader.read()) != null; batch.close()) {
                    given += batch.rows().size();
                    assertThat(batch.progress()).isEqualTo(Long.parseLong(all.get(given - 1)) + 1);
                    assertThat(ids(scan, file, request().hint(hint).skip(batch.progress())))
                            .isEqualTo(all.subList(given, all.size()));
                }
            }
        }
    }

    @Test
    void splitsHaveFlinksRowGroups() throws IOException {
        Path file = folder.resolve("ordered");
        RowType id = Outcome.type("id INT");
        int total = 0;
        try (ParquetScan scan = new ParquetScan(id, "true", 64, Conventions.FLINK_UTC)) {
            for (long start = 0; start < Files.size(file); start += 7001) {
                FileRequest request = new FileRequest(Outcome.byName(id)).bytes(start, 7001);
                Outcome ours =
                        Outcome.ofMillrace(scan, file, id, request, r -> Outcome.text(r, id));
                assertThat(ours).isEqualTo(Outcome.ofFlink(file, id, true, start, 7001));
                total += ours.rows().size();
            }
        }
        assertThat(total).isEqualTo(ROWS);
    }

    @Test
    void fillsInConstantsAndLeavesOutWhatNobodyDemands() throws IOException {
        RowType type = Outcome.type("k STRING, gone INT, c_row ROW<b STRING, k BIGINT>, id INT");
        List<FieldMatch> matches = new ArrayList<>(Outcome.byName(type));
        FieldMatch b = FieldMatch.of(null, "b", List.of());
        matches.set(0, FieldMatch.constant());
        matches.set(2, FieldMatch.of(null, "c_row", List.of(b, FieldMatch.constant())));
        StringData constant = StringData.fromString("a partition's value");
        FileRequest request =
                new FileRequest(matches)
                        .constants(GenericRowData.of(constant, 1, GenericRowData.of(null, 7L), 1))
                        .filter(Filter.test(Filter.Test.EQUAL, new int[] {2, 1}, List.of(7L)));
        List<String> expected =
                TABLE.rows().stream()
                        .filter(row -> !row.isNullAt(ROW))
                        .map(row -> "+I(<a partition's value>, null, (null, 7), null)")
                        .toList();
        try (ParquetScan scan =
                new ParquetScan(type, "[true, true, [false, true]]", 64, Conventions.ICEBERG)) {
            Path file = folder.resolve("ordered");
            assertThat(Outcome.ofMillrace(scan, file, type, request, r -> Outcome.text(r, type)))
                    .isEqualTo(new Outcome(expected, null));
        }
    }
}
