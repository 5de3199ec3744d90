package millrace.cli.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A SELECT from the folder {@code queries}, {@code operators}, {@code held-out}, {@code kafka} or
 * {@code lake}. Comment lines tell the benchmark how to treat it.
 */
record Query(String name, String sql) implements Serializable {
    static Query named(String name) {
        return new Query(name, resource("queries/" + name + ".sql"));
    }

    static Query ofOperator(String name) {
        return new Query(name, resource("operators/" + name + ".sql"));
    }

    static Query ofHeldOut(String name) {
        return new Query(name, resource("held-out/" + name + ".sql"));
    }

    static Query ofKafka(String name) {
        return new Query(name, resource("kafka/" + name + ".sql"));
    }

    static Query ofLake(String name) {
        return new Query(name, resource("lake/" + name + ".sql"));
    }

    static String resource(String name) {
        try (InputStream in = Query.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalArgumentException("The benchmark has no " + name);
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Query with(String placeholder, long value) {
        return new Query(name, sql.replace("${" + placeholder + "}", Long.toString(value)));
    }

    /** Its digest covers whole rows. */
    Query withoutTotal() {
        return new Query(name, sql.replaceAll("(?m)^-- total: .*\n", ""));
    }

    String insert() {
        return "INSERT INTO results\n" + sql;
    }

    boolean isStateful() {
        return directive("stateful").isPresent();
    }

    /** Whether its sink is a table of CSV files, partitioned by the columns dt and hm. */
    boolean writesFiles() {
        return directive("files").isPresent();
    }

    /** The columns that identify a row of an updating result, separated by commas. */
    Optional<String> key() {
        return directive("key");
    }

    /** Whether its result updates, and has no key. */
    boolean retracts() {
        return directive("retracts").isPresent();
    }

    /** The columns that its sink declares as a primary key. */
    List<String> primaryKey() {
        return directive("primary-key").map(names -> List.of(names.split(", "))).orElse(List.of());
    }

    /** An option that it needs, as key=value. */
    Optional<String> option() {
        return directive("set");
    }

    /** The column that counts bids, if its sum is all that can be checked, or marks the end. */
    Optional<String> total() {
        return directive("total");
    }

    private Optional<String> directive(String word) {
        Pattern line = Pattern.compile("^-- " + word + "(?:: |$)(.*)", Pattern.MULTILINE);
        return line.matcher(sql).results().map(match -> match.group(1)).findFirst();
    }
}
