package millrace.tests.queries;

import java.util.function.BiFunction;
import java.util.function.Predicate;

/** What the fuzzer can put on top of a relation, and what that relation must be like. */
enum Operator {
    CALC(from -> true, Steps::calc),
    UNNEST(from -> !from.of(Column.Kind.ARRAY).isEmpty(), Steps::unnest),
    AGGREGATE(from -> true, Steps::aggregate),
    TOP_N(from -> true, Steps::topN),
    JOIN(from -> true, Steps::join),
    LOOKUP_JOIN(from -> true, Steps::lookupJoin),
    LIMIT(from -> true, Steps::limit),
    SET_OPERATION(from -> true, Steps::setOperation),
    DEDUPLICATE(from -> from.timed() && from.isOrdered(), TimeSteps::deduplicate),
    MATCH(from -> from.timed() && from.isOrdered(), TimeSteps::match),
    WINDOW_AGGREGATE(Relation::timed, TimeSteps::windowAggregate),
    GROUP_WINDOW(Relation::timed, TimeSteps::groupWindow),
    WINDOW_TOP_N(Relation::timed, TimeSteps::windowTopN),
    OVER(Relation::timed, TimeSteps::over),
    INTERVAL_JOIN(from -> from.timed() && !from.late(), TimeSteps::intervalJoin),
    TEMPORAL_JOIN(
            from -> from.timed() && from.isOrdered() && !from.late(), TimeSteps::temporalJoin),
    WINDOW_JOIN(from -> from.timed() && !from.late(), TimeSteps::windowJoin);

    /** What an operator is built from. */
    record Site(Script script, Dice dice) {
        Selection select() {
            return new Selection(script, dice);
        }
    }

    final Predicate<Relation> fits;
    final BiFunction<Site, Relation, Relation> build;

    Operator(Predicate<Relation> fits, BiFunction<Site, Relation, Relation> build) {
        this.fits = fits;
        this.build = build;
    }
}
