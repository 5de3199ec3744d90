package millrace.cli.bench;

import java.io.Serializable;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/**
 * A table of numbered bids.
 *
 * @param place its folder, or Fluss's address
 */
record LakeTable(LakeLayout layout, String name, String place) implements Serializable {
    static LakeTable ofParquetFiles(Path folder) {
        return new LakeTable(LakeLayout.PARQUET, "generated", folder.toString());
    }

    /** As SQL names it. */
    String path() {
        return name + ".db." + name;
    }

    String script() {
        return layout.script(name, isLog() ? place : "file://" + place);
    }

    /** A read of a log never ends. */
    boolean isLog() {
        return layout == LakeLayout.FLUSS;
    }

    /** A log goes with its cluster. */
    void delete() {
        if (!isLog()) {
            FileUtils.deleteDirectoryQuietly(Path.of(place).toFile());
        }
    }
}
