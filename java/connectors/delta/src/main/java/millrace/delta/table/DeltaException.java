package millrace.delta.table;

/** A table, or a row for it, is not what the job needs. The message is for the user. */
public final class DeltaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DeltaException(String format, Object... arguments) {
        super(String.format(format, arguments));
    }

    public DeltaException causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }
}
