package millrace.runtime.connector;

import java.util.Optional;
import java.util.function.Function;

/** A connector's answer to whether it takes over a source or a sink. */
public final class Claim<T> {
    private final T value;
    private final String reason;

    private Claim(T value, String reason) {
        this.value = value;
        this.reason = reason;
    }

    public static <T> Claim<T> of(T value) {
        return new Claim<>(value, null);
    }

    /** The table is of the connector's kind. EXPLAIN shows the reason, a lower-case phrase. */
    public static <T> Claim<T> declined(String reason) {
        return new Claim<>(null, reason);
    }

    public static <T> Claim<T> notMine() {
        return new Claim<>(null, null);
    }

    public <U> Claim<U> map(Function<? super T, U> next) {
        return new Claim<>(value == null ? null : next.apply(value), reason);
    }

    public Optional<T> value() {
        return Optional.ofNullable(value);
    }

    public Optional<String> reason() {
        return Optional.ofNullable(reason);
    }
}
