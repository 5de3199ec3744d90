package millrace.iceberg.adapter;

import java.util.BitSet;
import java.util.PrimitiveIterator;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.encryption.InputFilesDecryptor;

/** The positions that delete files and deletion vectors remove from a data file. */
final class DeleteMask {
    private DeleteMask() {}

    /** Iceberg's own code reads the deletes. The result takes a bit for each row of the file. */
    static PrimitiveIterator.OfLong of(FileScanTask task, InputFilesDecryptor files) {
        if (task.deletes().stream().anyMatch(f -> f.content() != FileContent.POSITION_DELETES)) {
            throw new Declined("it has equality deletes");
        }
        long rows = task.file().recordCount();
        if (rows < 0 || rows > Integer.MAX_VALUE) {
            throw new Declined("it has too many rows for a mask");
        }
        BitSet mask = new BitSet();
        new BaseDeleteLoader(delete -> files.getInputFile(delete.location()))
                .loadPositionDeletes(task.deletes(), task.file().location())
                .forEach(
                        position -> {
                            if (position >= rows) {
                                throw new Declined("a deleted position lies beyond its rows");
                            }
                            mask.set((int) position);
                        });
        return mask.stream().asLongStream().iterator();
    }
}
