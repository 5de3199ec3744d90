package millrace.columnar;

import java.io.Serializable;
import java.util.List;

/** Where a field of the source's rows is in a file. One that the file lacks is NULL. */
public final class FieldMatch implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Null if there is none. The id counts if the file has ids, and else the name. */
    final Integer id;

    final String name;
    final boolean constant;

    /** As its type has: a row's fields, an element, or a key and a value. */
    final List<FieldMatch> children;

    private FieldMatch(Integer id, String name, boolean constant, List<FieldMatch> children) {
        this.id = id;
        this.name = name;
        this.constant = constant;
        this.children = List.copyOf(children);
    }

    /** Elements, keys and values are found by their place, so their ids and names do not count. */
    public static FieldMatch of(Integer id, String name, List<FieldMatch> children) {
        return new FieldMatch(id, name, false, children);
    }

    /** Always NULL, whatever the file has. */
    public static FieldMatch absent() {
        return of(null, null, List.of());
    }

    /** Its value is that of {@link FileRequest#constants}, at the same place. */
    public static FieldMatch constant() {
        return new FieldMatch(null, null, true, List.of());
    }
}
