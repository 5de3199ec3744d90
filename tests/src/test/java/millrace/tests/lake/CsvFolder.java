package millrace.tests.lake;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A folder of CSV files with the rows of a {@link LakeTable}: an exactly-once end of a scenario.
 */
public record CsvFolder(Path path) {
    public CsvFolder {
        path.toFile().mkdirs();
    }

    /** As a source, the table watches the folder. */
    public String ddl(String name) {
        return """
               CREATE TEMPORARY TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s',
                 'format' = 'csv', 'source.monitor-interval' = '100 ms')"""
                .formatted(name, LakeTable.COLUMNS, path.toUri());
    }

    /** The rows from {@code from} up to {@code to} appear at once. */
    public void add(int from, int to) throws IOException {
        Files.move(
                Files.write(path.resolve(".new"), lines(from, to)), path.resolve("from-" + from));
    }

    public List<String> committed() throws IOException {
        List<String> lines = new ArrayList<>();
        for (File part : path.toFile().listFiles((folder, name) -> name.startsWith("part-"))) {
            lines.addAll(Files.readAllLines(part.toPath()));
        }
        return lines;
    }

    public static List<String> lines(int from, int to) {
        return IntStream.range(from, to).mapToObj(LakeTable::csv).toList();
    }
}
