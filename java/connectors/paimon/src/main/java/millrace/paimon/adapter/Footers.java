package millrace.paimon.adapter;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import millrace.columnar.WrittenFile;
import org.apache.paimon.shade.org.apache.parquet.column.statistics.DoubleStatistics;
import org.apache.paimon.shade.org.apache.parquet.column.statistics.FloatStatistics;
import org.apache.paimon.shade.org.apache.parquet.column.statistics.Statistics;
import org.apache.paimon.shade.org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Paimon takes a file's statistics from the footer that its writer has in memory. That differs from
 * one that is read back: long bounds are whole, NaN is the greatest float, and zeros keep their
 * sign.
 */
final class Footers {
    private Footers() {}

    /** Fit only for statistics of the whole file. */
    static ParquetMetadata asInMemory(WrittenFile file) throws IOException {
        ParquetMetadata footer =
                new ParquetMetadataConverter()
                        .readParquetMetadata(
                                new ByteArrayInputStream(file.unabridgedFooter),
                                ParquetMetadataConverter.NO_FILTER);
        for (BlockMetaData group : footer.getBlocks()) {
            for (int leaf = 0; leaf < group.getColumns().size(); leaf++) {
                double max = file.nanCounts[leaf] > 0 ? Double.NaN : file.floatMaxima[leaf];
                double min = file.floatMinima[leaf];
                if (file.nanCounts[leaf] > 0 || !Double.isNaN(min)) {
                    setBounds(group.getColumns().get(leaf).getStatistics(), min, max);
                }
            }
        }
        return footer;
    }

    private static void setBounds(Statistics<?> statistics, double min, double max) {
        if (statistics instanceof DoubleStatistics) {
            ((DoubleStatistics) statistics).setMinMax(min, max);
        } else if (statistics instanceof FloatStatistics) {
            ((FloatStatistics) statistics).setMinMax((float) min, (float) max);
        }
    }
}
