package millrace.cli.bench;

import java.io.Serializable;
import org.apache.flink.table.api.TableEnvironment;

/** The tables that a {@link QueryTrial} reads. */
interface Inputs extends Serializable {
    /** How many events they hold. */
    long count();

    /** A source that stays open lets windows of processing time end. */
    void create(TableEnvironment tables, boolean staysOpen);
}
