package millrace.columnar;

/** What a table's metadata needs of a finished file. */
public final class WrittenFile {
    public final long rows;
    public final long bytes;

    /** Parquet's FileMetaData in Thrift's bytes, for the connector's own copy of parquet-java. */
    public final byte[] footer;

    /**
     * The same with whole bounds and a count of NULLs for every chunk, as parquet-java's writer has
     * them in memory. The file cuts long bounds if it is asked to, and omits those over 4 KB.
     */
    public final byte[] unabridgedFooter;

    /** For each leaf of the schema, which the footer does not tell. Zero but for floats. */
    public final long[] nanCounts;

    /** For each leaf of floats, also where the footer has no statistics. */
    public final long[] nullCounts;

    /** For each leaf of floats, those of its NULLs that stand for something around it. */
    public final long[] absentCounts;

    /** For each leaf of floats the least and the greatest that is no NaN, or else NaN. */
    public final double[] floatMinima;

    public final double[] floatMaxima;

    WrittenFile(
            long rows,
            long bytes,
            byte[] footer,
            byte[] unabridgedFooter,
            long[] nanCounts,
            long[] nullCounts,
            long[] absentCounts,
            double[] floatMinima,
            double[] floatMaxima) {
        this.rows = rows;
        this.bytes = bytes;
        this.footer = footer;
        this.unabridgedFooter = unabridgedFooter;
        this.nanCounts = nanCounts;
        this.nullCounts = nullCounts;
        this.absentCounts = absentCounts;
        this.floatMinima = floatMinima;
        this.floatMaxima = floatMaxima;
    }
}
