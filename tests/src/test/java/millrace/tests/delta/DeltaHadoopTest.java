package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.ddl;
import static millrace.tests.delta.DeltaTables.filesEndingIn;
import static millrace.tests.delta.DeltaTables.insert;
import static millrace.tests.delta.DeltaTables.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.storage.LocalLogStore;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import millrace.delta.DeltaTableFactory;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Hadoop and its file systems do to the Delta connector. */
class DeltaHadoopTest {
    private static final String MOUNT = "hadoop.fs.viewfs.mounttable.default.link./lake";
    private static final String PATH = "viewfs:///lake/t";

    @TempDir Path directory;

    /** Like a client that sends a commit again when the answer is lost, and finds its own. */
    public static final class RepeatingStore extends LocalLogStore {
        public RepeatingStore(org.apache.hadoop.conf.Configuration hadoop) {
            super(hadoop);
        }

        @Override
        public void write(
                org.apache.hadoop.fs.Path path,
                Iterator<String> actions,
                Boolean overwrite,
                org.apache.hadoop.conf.Configuration hadoop)
                throws IOException {
            super.write(path, actions, overwrite, hadoop);
            if (path.getName().endsWith("2.json")) {
                throw new FileAlreadyExistsException(path.toString());
            }
        }
    }

    @Test
    void keepsTheFilesOfAnUpsertThatWasTakenForAConflict() throws Exception {
        Path table = directory.resolve("t");
        String mount = "'%s' = '%s'".formatted(MOUNT, directory.toUri());
        String store =
                "'hadoop.io.delta.kernel.logStore.viewfs.impl' = '%s'"
                        .formatted(RepeatingStore.class.getName());
        String ddl = ddl("t", "(id INT PRIMARY KEY NOT ENFORCED, v INT)", table, mount, store);
        Session session =
                new Session(Engine.STOCK)
                        .set("parallelism.default", 1)
                        .setUp(ddl.replace(table.toString(), PATH));
        insert(session, "INSERT INTO t VALUES (1, 10), (2, 20)");
        insert(session, "INSERT INTO t VALUES (2, 21)");
        assertThat(texts(session.run("SELECT * FROM t")))
                .containsExactlyInAnyOrder("1, 10", "2, 21");
        assertThat(filesEndingIn(".json", table)).hasSize(3);
    }

    /** After ADD JAR, a Table API program's thread has a loader without those jars. */
    @Test
    void plansWithTheLoaderOfTheSessionRatherThanOfTheThread() {
        DeltaTableFactory factory = new DeltaTableFactory();
        try (var bare = TemporaryClassLoaderContext.of(ClassLoader.getPlatformClassLoader())) {
            for (String path : List.of(PATH, directory.resolve("t").toString())) {
                assertThat(factory.createDynamicTableSink(context(path))).isNotNull();
                assertThatThrownBy(() -> factory.createDynamicTableSource(context(path)))
                        .hasMessageContaining("no Delta table");
            }
        }
    }

    private DynamicTableFactory.Context context(String path) {
        Map<String, String> options = Map.of("path", path, MOUNT, directory.toUri().toString());
        ResolvedSchema schema = ResolvedSchema.physical(List.of("id"), List.of(DataTypes.INT()));
        CatalogTable table =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .options(options)
                        .build();
        return new FactoryUtil.DefaultDynamicTableContext(
                ObjectIdentifier.of("c", "d", "t"),
                new ResolvedCatalogTable(table, schema),
                Map.of(),
                new Configuration(),
                getClass().getClassLoader(),
                true);
    }
}
