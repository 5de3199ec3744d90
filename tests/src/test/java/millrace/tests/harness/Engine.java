package millrace.tests.harness;

/** Who runs a session's queries. Both use the same class path, which holds Millrace's jar. */
public enum Engine {
    STOCK,
    MILLRACE;

    /**
     * In a control run, stock Flink takes both roles. A test that fails there expects something
     * that Flink does not determine, or that only Millrace offers.
     */
    private static final boolean CONTROL_RUN = Boolean.getBoolean("tests.control");

    public boolean isNative() {
        return this == MILLRACE && !CONTROL_RUN;
    }
}
