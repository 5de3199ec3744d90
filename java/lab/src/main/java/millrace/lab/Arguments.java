package millrace.lab;

import java.util.HashMap;
import java.util.Map;

/** The launcher's key=value words, which it has checked. */
public final class Arguments {
    private final Map<String, String> values = new HashMap<>();

    public Arguments(String[] words) {
        for (String word : words) {
            String[] parts = word.split("=", 2);
            values.put(parts[0], parts[1]);
        }
    }

    public String text(String key) {
        return values.get(key);
    }

    public long number(String key, long absent) {
        return values.containsKey(key) ? Long.parseLong(values.get(key)) : absent;
    }
}
