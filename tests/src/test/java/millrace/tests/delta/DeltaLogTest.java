package millrace.tests.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import millrace.delta.table.DataFile;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableLocation;
import millrace.delta.table.TableVersion;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The connector's way to Kernel, where races can be staged. */
class DeltaLogTest {
    @TempDir Path directory;

    @Test
    void aLateWriterAppendsBehindOthersButRedoesAnythingElse() throws Exception {
        DeltaTable table = create(Map.of());
        TableVersion stale = table.latest();
        assertThat(stale.commit("a", 1, files("a1"), List.of(), false)).isTrue();
        assertThat(stale.commit("b", 1, files("b1"), List.of(), false)).isTrue();
        assertThat(stale.commit("a", 1, files("again"), List.of(), false)).isFalse();
        assertThat(stale.commit("c", 1, files("merged"), List.of(), true)).isFalse();

        TableVersion latest = table.latest();
        assertThat(paths(latest)).containsExactlyInAnyOrder("a1", "b1");
        assertThat(latest.hasCommitted("a", 1)).isTrue();
        assertThat(latest.hasCommitted("a", 2) || latest.hasCommitted("c", 1)).isFalse();
    }

    @Test
    void racingWritersOverwriteNoCommit() throws Exception {
        DeltaTable table = create(Map.of());
        TableVersion start = table.latest();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Callable<Boolean>> writers = new ArrayList<>();
            for (int i = 0; i < 16; i++) {
                String name = "w" + i;
                writers.add(
                        () ->
                                table.at(start.number())
                                        .commit(name, 1, files(name), List.of(), false));
            }
            for (Future<Boolean> result : threads.invokeAll(writers)) {
                assertThat(result.get()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(paths(table.latest())).hasSize(16);
    }

    @Test
    void aLogCheckpointThatFailsMidwayIsNotPublished() throws Exception {
        DeltaTable table = create(Map.of("delta.checkpointInterval", "2"));
        table.latest().commit("a", 1, files("first"), List.of(), false);
        Path entry = DeltaTables.commit(directory, 1);
        String intact = Files.readString(entry);
        Files.writeString(entry, intact.replace("\"size\":1", "\"size\":\"?\""));
        assertThat(table.latest().commit("a", 2, files("second"), List.of(), false)).isTrue();
        Files.writeString(entry, intact);

        assertThat(DeltaTables.filesEndingIn(".tmp", directory)).as("its draft").hasSize(1);
        assertThat(DeltaTables.filesEndingIn(".checkpoint.parquet", directory)).isEmpty();
        assertThat(paths(table.latest())).containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void namesTheJarsThatAreMissing() {
        ClassLoader withoutKernel =
                new ClassLoader(getClass().getClassLoader()) {
                    @Override
                    public URL getResource(String name) {
                        return name.startsWith("io/delta/kernel") ? null : super.getResource(name);
                    }
                };
        assertThatThrownBy(
                        () -> new TableLocation(directory.toString(), Map.of()).open(withoutKernel))
                .hasMessageContaining("lacks these jars: delta-kernel-api, delta-kernel-defaults.");
    }

    private DeltaTable create(Map<String, String> properties) throws IOException {
        DeltaTable table =
                new TableLocation(directory.toString(), Map.of()).open(getClass().getClassLoader());
        table.create(RowType.of(new IntType()), List.of(), properties);
        return table;
    }

    private static List<DataFile> files(String path) {
        return List.of(new DataFile(path, Map.of(), 1, 0, null, null));
    }

    private static List<String> paths(TableVersion version) throws IOException {
        List<String> paths = new ArrayList<>();
        version.forEachFile(false, file -> paths.add(file.path));
        return paths;
    }
}
