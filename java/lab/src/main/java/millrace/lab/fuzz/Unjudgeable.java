package millrace.lab.fuzz;

/**
 * Stock Flink gives no answer: it cannot plan or compile a query, or runs out of time or memory.
 */
final class Unjudgeable extends Exception {
    Unjudgeable(Throwable cause) {
        super(summary(cause), cause, false, false);
    }

    private static String summary(Throwable cause) {
        return cause.getCause() == null
                ? cause.toString().lines().findFirst().orElse("")
                : summary(cause.getCause());
    }
}
