package millrace.cli.bench;

import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * A job of the lake benchmark. Its query reads {@code from} under the name {@code bids}.
 *
 * @param into null if the rows go into a digest, or nowhere
 * @param awaited null unless {@code from} is a log
 */
record LakeJob(
        Query query, LakeTable from, LakeTable into, boolean digests, String awaited, boolean timed)
        implements EngineJob {

    static LakeJob writing(Query query, LakeTable from, LakeTable into) {
        return new LakeJob(query, from, into, false, null, false);
    }

    static LakeJob discarding(Query query, LakeTable from) {
        return new LakeJob(query, from, null, false, null, false);
    }

    static LakeJob digesting(Query query, LakeTable from) {
        return new LakeJob(query, from, null, true, null, false);
    }

    LakeJob until(String digest) {
        return new LakeJob(query, from, into, digests, digest, timed);
    }

    LakeJob metered() {
        return new LakeJob(query, from, into, digests, awaited, true);
    }

    @Override
    public String prepare(TableEnvironment tables) {
        // Or a scan would ask for a slot for each of its splits.
        tables.getConfig().set("table.exec.iceberg.infer-source-parallelism", "false");
        Tables.run(tables, from.script());
        tables.createTemporaryView("bids", tables.from(from.path()));
        if (into != null) {
            Tables.run(tables, into.script());
            return "INSERT INTO " + into.path() + "\n" + query.sql();
        }
        TableDescriptor.Builder sink = digests ? Tables.digest(query) : Tables.blackhole();
        tables.createTable(
                "results", sink.schema(Tables.sinkSchema(tables, query, List.of())).build());
        return query.insert();
    }

    @Override
    public boolean readsBack() {
        return digests && query.equals(LakeCases.COPY);
    }

    /** The benchmark's own sinks take rows, and a table with a primary key may. */
    @Override
    public boolean allowsRowEdge(String line) {
        LakeTable measured = into == null ? from : into;
        return line.contains("-> sink results")
                || (measured.layout().hasKey() && line.contains(" " + measured.name()));
    }

    @Override
    public Optional<String> finalDigest() {
        return Optional.ofNullable(awaited);
    }
}
