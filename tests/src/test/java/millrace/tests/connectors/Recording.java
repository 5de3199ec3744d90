package millrace.tests.connectors;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** All that the subtasks of one 'recording' sink were given, in order. */
public final class Recording {
    /** A row or a watermark. */
    public sealed interface Event {}

    /**
     * A change and its record timestamp, if any. The sink keeps the row it was given, and reads it
     * only when the test asks: so a row that was not safe to keep shows up as a wrong result.
     */
    public record Change(Supplier<Row> row, Long timestamp, int subtask) implements Event {}

    public record Watermark(long timestamp) implements Event {}

    /** Weak, or a long suite would keep the rows of all its jobs. */
    private static final Map<String, WeakReference<Recording>> BY_ID = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final List<Event> events = new ArrayList<>();

    public Recording() {
        BY_ID.put(id, new WeakReference<>(this));
    }

    /** A new one if no test can read it any more. */
    static Recording find(String id) {
        return Objects.requireNonNullElseGet(BY_ID.get(id).get(), Recording::new);
    }

    /** The content of a WITH clause for a sink into this recording. */
    public String options() {
        return "'connector' = 'recording', 'id' = '%s'".formatted(id);
    }

    /** A sink into this recording that takes its schema from the query. */
    public TableDescriptor descriptor() {
        return TableDescriptor.forConnector("recording").option("id", id).build();
    }

    public synchronized List<Event> events() {
        return List.copyOf(events);
    }

    public List<Change> changes() {
        return events().stream().filter(Change.class::isInstance).map(Change.class::cast).toList();
    }

    /** Of a result whose key is its first field. */
    public Map<Object, Row> lastRowByKey() {
        Map<Object, Row> rows = new HashMap<>();
        for (Change change : changes()) {
            Row row = Row.copy(change.row().get());
            if (row.getKind() == RowKind.UPDATE_AFTER) {
                row.setKind(RowKind.INSERT);
            }
            rows.put(row.getField(0), row);
        }
        return rows;
    }

    synchronized void add(Event event) {
        events.add(event);
    }
}
