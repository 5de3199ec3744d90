package millrace.cli.bench;

import java.io.Serializable;
import java.util.Optional;
import org.apache.flink.table.api.TableEnvironment;

/** A job as it is sent to an {@link EngineJvm}. */
interface EngineJob extends Serializable {
    boolean timed();

    /** Declares the tables, and returns the INSERT. */
    String prepare(TableEnvironment tables);

    /** Whether it only reads back what another job wrote, which Flink's operators may do. */
    default boolean readsBack() {
        return false;
    }

    /** Whether the job counts as Millrace's in spite of this line of its EXPLAIN. */
    default boolean allowsRowEdge(String line) {
        return false;
    }

    /** Of a job whose source never ends: the {@link Digest} with which it is done. */
    default Optional<String> finalDigest() {
        return Optional.empty();
    }
}
