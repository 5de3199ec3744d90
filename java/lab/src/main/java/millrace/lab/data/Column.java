package millrace.lab.data;

import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * A field of the table that expressions read.
 *
 * @param binary whether its values arrive as bytes, as from the network, or as a decoder's objects
 * @param pool the values to draw from; empty for any of the type
 */
public record Column(String name, LogicalType type, boolean binary, List<Object> pool) {
    public Column asObjects() {
        return new Column(name, type, false, pool);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Column column && name.equals(column.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
