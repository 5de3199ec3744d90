package millrace.tests.queries;

import java.util.List;
import java.util.stream.Collectors;

/** A column, of whose type the fuzzer knows only what may be done with it. */
record Column(String name, Kind kind) {
    enum Kind {
        INTEGER,
        DECIMAL,
        /** Floats, and decimals that overflow: the order of the rows decides their sum. */
        INEXACT,
        TEXT,
        /** Any other type with an order. */
        SCALAR,
        ROW,
        ARRAY
    }

    static final Kind[] ORDERED = {Kind.INTEGER, Kind.DECIMAL, Kind.TEXT, Kind.SCALAR};
    static final Kind[] KEYS = {Kind.INTEGER, Kind.DECIMAL, Kind.TEXT, Kind.SCALAR, Kind.ROW};

    /** With a comma between the names. */
    static String list(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return name;
    }
}
