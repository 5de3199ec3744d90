package millrace.cli.bench;

import java.util.Locale;

/** In the order of a report's figures. Stock is the same class path without Millrace's jar. */
enum Engine {
    STOCK,
    MILLRACE;

    static Engine named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
