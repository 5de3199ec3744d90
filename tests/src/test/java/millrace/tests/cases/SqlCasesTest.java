package millrace.tests.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** Turns each query under tests/cases into tests. docs/testing.md describes the files and modes. */
class SqlCasesTest {
    private static final String MODE = System.getProperty("cases.mode", "check");
    private static final Pattern ONLY = Pattern.compile(System.getProperty("cases.only", ""));

    /** The default suite has time to replay one query in so many; a selection replays them all. */
    private static final int REPLAY_ONE_IN = ONLY.pattern().isEmpty() ? 4 : 1;

    /** The same for the replay that changes engines, which takes four jobs. */
    private static final int EXCHANGE_ONE_IN = ONLY.pattern().isEmpty() ? 16 : 1;

    private record Case(String id, CaseRunner runner, Query query) {}

    @TestFactory
    Stream<DynamicTest> queries() throws IOException {
        return selected()
                .flatMap(
                        each ->
                                switch (MODE) {
                                    case "check" -> checks(each);
                                    case "record" ->
                                            test(each, "", () -> each.runner.record(each.query));
                                    case "mark" ->
                                            test(each, "", () -> each.runner.mark(each.query));
                                    default ->
                                            throw new IllegalArgumentException(
                                                    "cases.mode is check, record or mark, not "
                                                            + MODE);
                                });
    }

    @Tag("long")
    @TestFactory
    Stream<DynamicTest> remainingReplays() throws IOException {
        return selected()
                .filter(each -> MODE.equals("check") && !isReplayedByDefault(each))
                .flatMap(SqlCasesTest::replays);
    }

    @TestFactory
    Stream<DynamicTest> exchanges() throws IOException {
        return selected()
                .filter(SqlCasesTest::isExchangedByDefault)
                .flatMap(SqlCasesTest::exchange);
    }

    @Tag("long")
    @TestFactory
    Stream<DynamicTest> remainingExchanges() throws IOException {
        return selected()
                .filter(each -> !isExchangedByDefault(each))
                .flatMap(SqlCasesTest::exchange);
    }

    private static boolean isExchangedByDefault(Case each) {
        return each.id.hashCode() % EXCHANGE_ONE_IN == 0;
    }

    private static Stream<DynamicTest> exchange(Case each) {
        return test(each, " with an exchange", () -> each.runner.replayWithExchange(each.query))
                .filter(
                        exchange ->
                                MODE.equals("check")
                                        && !each.query.marks().containsKey(Query.FALLBACK)
                                        && each.runner.canRestore(each.query));
    }

    @Tag("long")
    @TestFactory
    Stream<DynamicTest> replaysOnDisk() throws IOException {
        return selected()
                .filter(
                        each ->
                                MODE.equals("check")
                                        && !each.query.marks().containsKey(Query.FALLBACK))
                .filter(each -> each.runner.hasState(each.query))
                .flatMap(
                        each -> test(each, " on disk", () -> each.runner.replayOnDisk(each.query)));
    }

    private static Stream<DynamicTest> checks(Case each) {
        return Stream.concat(
                test(each, "", () -> each.runner.check(each.query)),
                isReplayedByDefault(each) ? replays(each) : Stream.empty());
    }

    private static boolean isReplayedByDefault(Case each) {
        return each.id.hashCode() % REPLAY_ONE_IN == 0;
    }

    private static Stream<DynamicTest> replays(Case each) {
        if (each.query.marks().containsKey(Query.FALLBACK)) {
            return Stream.empty();
        }
        return Stream.concat(
                test(
                        each,
                        " with one-row batches",
                        () -> each.runner.replayWithOneRowBatches(each.query)),
                test(each, " with a restore", () -> each.runner.replayWithRestore(each.query))
                        .filter(restore -> each.runner.canRestore(each.query)));
    }

    /** Maven reports a dynamic test by its number, so a failure carries the name itself. */
    private static Stream<DynamicTest> test(Case each, String suffix, Executable body) {
        String name = each.id + suffix;
        return Stream.of(
                DynamicTest.dynamicTest(
                        name,
                        () -> {
                            each.runner.assumeStockPlans(each.query);
                            try {
                                body.execute();
                            } catch (Exception | AssertionError e) {
                                throw new AssertionError(name + ": " + e.getMessage(), e);
                            }
                        }));
    }

    private static Stream<Case> selected() throws IOException {
        List<Case> cases = new ArrayList<>();
        for (CaseFile file : CaseFile.all()) {
            CaseRunner runner = new CaseRunner(file);
            for (Query query : file.queries()) {
                cases.add(new Case(file.stem() + "/" + query.name(), runner, query));
            }
        }
        cases.removeIf(each -> !ONLY.matcher(each.id).find());
        assertThat(cases).as("queries that match cases.only=" + ONLY).isNotEmpty();
        return cases.stream();
    }
}
