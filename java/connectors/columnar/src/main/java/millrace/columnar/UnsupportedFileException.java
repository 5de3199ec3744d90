package millrace.columnar;

import java.io.IOException;

/**
 * C++ cannot be sure to read a file as the connector would. The connector's own reader takes over,
 * after the rows that were given, and so decides whether and how the job fails.
 */
public final class UnsupportedFileException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnsupportedFileException(String message) {
        super(message);
    }
}
