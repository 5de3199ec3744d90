package millrace.runtime.operator;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import millrace.runtime.edge.EdgeTypeInfo;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.OutputTag;

/**
 * Who consumes a native operator's results. Rows leave on the main output, which keeps Flink's
 * type. Each native consumer has a side output: a virtual node, which gives one edge a type of its
 * own and changes no operator ID.
 */
public final class OutputSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** What the consumers of the main output get. */
    public enum Rows {
        NONE,
        /** One reused view. Right where Flink's operator reuses its output row too. */
        VIEWS,
        /** Rows that may be kept. */
        OWN_OBJECTS,
        /** Likewise, with the Java objects that Flink's decoder would have put into them. */
        DECODED
    }

    static final class Route implements Serializable {
        private static final long serialVersionUID = 1L;

        final OutputTag<Object> tag;
        final int[] hashKeys;
        final SinkExchange exchange;
        final boolean races;

        Route(OutputTag<Object> tag, int[] hashKeys, SinkExchange exchange, boolean races) {
            this.tag = tag;
            this.hashKeys = hashKeys;
            this.exchange = exchange;
            this.races = races;
        }
    }

    final RowType type;
    final List<Route> routes = new ArrayList<>();
    Rows rows = Rows.NONE;
    boolean dropsFailingRows;

    public OutputSpec(RowType type) {
        this.type = type;
    }

    public void emitRows(Rows rows) {
        this.rows = rows;
    }

    /** The producer is a source that swallows failures, or is chained to one. */
    public void dropFailingRows() {
        dropsFailingRows = true;
    }

    /**
     * Adds an edge to a native consumer.
     *
     * @param hashKeys the keys of its hash exchange, or null if it has none
     * @param exchange that of a sink with its own partitioner, or null
     * @param races whether the consumer has other inputs
     */
    public OutputTag<Object> addRoute(int[] hashKeys, SinkExchange exchange, boolean races) {
        OutputTag<Object> tag =
                new OutputTag<>("millrace-" + routes.size(), new EdgeTypeInfo(type));
        routes.add(new Route(tag, hashKeys, exchange, races));
        return tag;
    }
}
