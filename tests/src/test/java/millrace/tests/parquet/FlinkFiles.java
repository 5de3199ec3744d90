package millrace.tests.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.conf.Configuration;

/** Files by flink-parquet's writer, with short pages and several row groups. */
final class FlinkFiles {
    private FlinkFiles() {}

    /** Each option is {@code key=value}, without the prefix {@code parquet.}. */
    static Path write(Path file, RowType type, List<RowData> rows, boolean utc, String... options)
            throws IOException {
        Configuration config = new Configuration(false);
        config.set("parquet.block.size", "20000");
        config.set("parquet.page.size", "256");
        for (String option : options) {
            config.set("parquet." + option.split("=")[0], option.split("=")[1]);
        }
        try (var out = new LocalDataOutputStream(file.toFile())) {
            var writer = ParquetRowDataBuilder.createWriterFactory(type, config, utc).create(out);
            for (RowData row : rows) {
                writer.addElement(row);
            }
            writer.finish();
        }
        return file;
    }
}
