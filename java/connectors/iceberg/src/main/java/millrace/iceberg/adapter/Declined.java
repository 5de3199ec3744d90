package millrace.iceberg.adapter;

/**
 * Leaves a table, or one file of it, to Iceberg's own code. The message is a phrase for EXPLAIN.
 */
final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Declined(String reason) {
        super(reason, null, false, false);
    }
}
