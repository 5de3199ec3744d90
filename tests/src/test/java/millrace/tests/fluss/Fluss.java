package millrace.tests.fluss;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import millrace.broker.FlussCluster;
import millrace.broker.Server;
import millrace.tests.harness.Await;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.apache.fluss.client.Connection;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.writer.AppendWriter;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;

/** A Fluss cluster, as SQL and as Fluss's own client see it. Tables are in its default database. */
public final class Fluss implements AutoCloseable {
    private static Fluss shared;

    final FlussCluster server;

    private Connection connection;

    public Fluss(Map<String, String> serverOptions) throws Exception {
        Path jars = Path.of(System.getProperty("lake.home"), "fluss-server");
        server = new FlussCluster(jars, Path.of("target"), Server.Size.SMALL, serverOptions);
    }

    public static synchronized Fluss shared() throws Exception {
        if (shared == null) {
            shared = new Fluss(Map.of("kv.snapshot.interval", "1s"));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::stopServer));
        }
        return shared;
    }

    /** Declares the catalog {@code fluss}. */
    public String catalog() {
        return "CREATE CATALOG fluss WITH ('type' = 'fluss', 'bootstrap.servers' = '%s')"
                .formatted(server.address());
    }

    /** Its jobs have their counters and gauges kept. */
    Session session(Engine engine) {
        return new Session(engine)
                .set("pipeline.name", RecordCounters.JOB_NAME)
                .setUp(catalog(), "USE CATALOG fluss");
    }

    /** On stock Flink. An INSERT is awaited. */
    void execute(String... statements) throws Exception {
        Session session = session(Engine.STOCK);
        for (String statement : statements) {
            session.setUp(statement);
            if (statement.matches("(?s)(INSERT|EXECUTE) .*")) {
                try (Job job = Job.justSubmitted()) {
                    job.awaitEnd();
                }
            }
        }
    }

    Configuration clientOptions() {
        return Configuration.fromMap(Map.of("bootstrap.servers", server.address()));
    }

    Admin admin() {
        return connection().getAdmin();
    }

    /** With its latest schema. */
    Table table(String name) {
        return connection().getTable(path(name));
    }

    static TablePath path(String table) {
        return TablePath.of("fluss", table);
    }

    /** Appends the rows from {@code first} on, in log batches of at most these sizes. */
    void append(String table, IntFunction<InternalRow> rows, int first, int... sizes)
            throws Exception {
        AppendWriter writer = table(table).newAppend().createWriter();
        for (int size : sizes) {
            List<InternalRow> batch = IntStream.range(first, first + size).mapToObj(rows).toList();
            var appends = batch.stream().map(writer::append).toList();
            writer.flush();
            Await.result(appends.get(size - 1));
            first += size;
        }
    }

    static GenericRow row(Object... fields) {
        return GenericRow.of(
                Arrays.stream(fields)
                        .map(it -> it instanceof String text ? BinaryString.fromString(text) : it)
                        .toArray());
    }

    @Override
    public void close() throws Exception {
        stopServer();
        if (connection != null) {
            connection.close();
        }
    }

    private synchronized Connection connection() {
        if (connection == null) {
            connection = ConnectionFactory.createConnection(clientOptions());
        }
        return connection;
    }

    private void stopServer() {
        try {
            server.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
