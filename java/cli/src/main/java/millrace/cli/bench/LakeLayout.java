package millrace.cli.bench;

import java.util.Locale;
import org.apache.flink.table.utils.EncodingUtils;

/** The kinds of table in the lake benchmark. docs/benchmark.md lists the options that they set. */
enum LakeLayout {
    PARQUET(Sql.IN_MEMORY, "", Sql.PARQUET),
    /** With the codec and the timestamps of Delta's files. */
    PARQUET_LIKE_DELTA(
            Sql.IN_MEMORY,
            "",
            Sql.PARQUET
                    + ", 'parquet.write.int64.timestamp' = 'true', 'parquet.utc-timezone' = 'true',"
                    + " 'parquet.timestamp.time.unit' = 'micros'"),
    DELTA(Sql.IN_MEMORY, "", "'connector' = 'delta-kernel', 'path' = '${place}'"),
    ICEBERG(Sql.ICEBERG, "", "'format-version' = '2'"),
    ICEBERG_UPSERT(Sql.ICEBERG, Sql.KEY, "'format-version' = '2', 'write.upsert.enabled' = 'true'"),
    PAIMON(Sql.PAIMON, "", Sql.PAIMON_TABLE),
    PAIMON_KEYED(Sql.PAIMON, Sql.KEY, Sql.PAIMON_TABLE + ", 'bucket' = '2'"),
    FLUSS("'type' = 'fluss', 'bootstrap.servers' = '${place}'", "", "'bucket.num' = '2'");

    /** An enum's constants cannot use its own static fields. */
    private static final class Sql {
        static final String COLUMNS =
                "id BIGINT, auction BIGINT, bidder BIGINT, price BIGINT, channel STRING,"
                        + " url STRING, placed TIMESTAMP(6), extra STRING";
        static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";
        static final String IN_MEMORY = "'type' = 'generic_in_memory'";
        static final String PARQUET =
                "'connector' = 'filesystem', 'format' = 'parquet', 'path' = '${place}'";
        static final String ICEBERG =
                "'type' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '${place}'";
        static final String PAIMON = "'type' = 'paimon', 'warehouse' = '${place}'";
        static final String PAIMON_TABLE =
                "'write-only' = 'true', 'scan.bounded' = 'true', 'scan.infer-parallelism' = 'false'";
    }

    private final String catalog;
    private final String key;
    private final String options;

    LakeLayout(String catalog, String key, String options) {
        this.catalog = catalog;
        this.key = key;
        this.options = options;
    }

    static LakeLayout named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    boolean hasKey() {
        return !key.isEmpty();
    }

    /**
     * Declares the table {@code name.db.name}, and creates it if it is absent.
     *
     * @param place a folder, or Fluss's address
     */
    String script(String name, String place) {
        return """
               CREATE CATALOG %1$s WITH (%2$s);
               CREATE DATABASE IF NOT EXISTS %1$s.db;
               CREATE TABLE IF NOT EXISTS %1$s.db.%1$s (%3$s%4$s) WITH (%5$s);
               """
                .formatted(name, catalog, Sql.COLUMNS, key, options)
                .replace("${place}", EncodingUtils.escapeSingleQuotes(place));
    }
}
