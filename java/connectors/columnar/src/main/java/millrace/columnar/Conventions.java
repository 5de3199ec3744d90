package millrace.columnar;

/** Whose reader decides what a Parquet value means, where they disagree. */
public enum Conventions {
    /** flink-parquet's, with {@code parquet.utc-timezone}. */
    FLINK_UTC,
    /** flink-parquet's, which shifts timestamps by the JVM's zone. */
    FLINK_LOCAL,
    ICEBERG,
    PAIMON,
    /** Those of Delta's protocol. */
    DELTA
}
