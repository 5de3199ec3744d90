package millrace.columnar;

/** What a table's metadata needs of a finished file. */
public final class WrittenFile {
    public final long rows;
    public final long bytes;

    /** Parquet's FileMetaData in Thrift's bytes, for the connector's own copy of parquet-java. */
    public final byte[] footer;

    /** For each leaf of the schema, which the footer does not tell. Zero but for floats. */
    public final long[] nanCounts;

    /** For each leaf of floats the least and the greatest that is no NaN, or else NaN. */
    public final double[] floatMinima;

    public final double[] floatMaxima;

    WrittenFile(
            long rows,
            long bytes,
            byte[] footer,
            long[] nanCounts,
            double[] floatMinima,
            double[] floatMaxima) {
        this.rows = rows;
        this.bytes = bytes;
        this.footer = footer;
        this.nanCounts = nanCounts;
        this.floatMinima = floatMinima;
        this.floatMaxima = floatMaxima;
    }
}
