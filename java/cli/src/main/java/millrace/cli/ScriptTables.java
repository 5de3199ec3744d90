package millrace.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;

/** The table environment of one script, and the options that the script has set. */
public final class ScriptTables {
    private static final Pattern CHANGES_OPTIONS = Pattern.compile("(?i)(RE)?SET\\b");

    private final Map<String, String> initialOptions = EmbeddedFlink.configuration().toMap();
    private final Map<String, String> options = new HashMap<>();
    private TableEnvironmentInternal tables;
    private boolean onlyOptionsSoFar = true;

    public ScriptTables(Map<String, String> given) {
        initialOptions.putAll(given);
        options.putAll(initialOptions);
    }

    public TableEnvironmentInternal tables() {
        if (tables == null) {
            tables = createEnvironment();
        }
        return tables;
    }

    public Map<String, String> options() {
        return options;
    }

    /** Why Millrace's planner does not see the script's jobs, if the options say so. */
    public Optional<String> whyInactive() {
        if ("false".equalsIgnoreCase(options.get("millrace.enabled"))) {
            return Optional.of("millrace.enabled is false");
        }
        return "batch".equalsIgnoreCase(options.get("execution.runtime-mode"))
                ? Optional.of("it is a batch job")
                : Optional.empty();
    }

    public Operation parse(Script.Statement statement) {
        // Flink reads some options, such as the runtime mode, only when it creates the environment.
        boolean changesOptions = CHANGES_OPTIONS.matcher(statement.sql()).lookingAt();
        if (onlyOptionsSoFar && !changesOptions) {
            tables = null;
        }
        onlyOptionsSoFar &= changesOptions;
        return tables().getParser().parse(statement.sql()).get(0);
    }

    /** Carries out a SET of an option or a RESET. Returns false for anything else. */
    public boolean changeOptions(Operation operation) {
        if (operation instanceof SetOperation set && set.getKey().isPresent()) {
            set(set.getKey().get(), set.getValue().orElse(""));
            return true;
        }
        if (operation instanceof ResetOperation reset) {
            List<String> keys = reset.getKey().map(List::of).orElse(List.copyOf(options.keySet()));
            keys.forEach(key -> set(key, initialOptions.get(key)));
            return true;
        }
        return false;
    }

    private TableEnvironmentInternal createEnvironment() {
        options.forEach(OptionCheck::check);
        Configuration config = Configuration.fromMap(options);
        // Creation copies these options below the table config, where RESET cannot reach them.
        TableEnvironment created =
                TableEnvironment.create(
                        EnvironmentSettings.newInstance().withConfiguration(config).build());
        Configuration root = Configuration.fromMap(initialOptions);
        root.setString("execution.target", "local");
        root.setString("execution.attached", "true");
        created.getConfig().setRootConfiguration(root);
        return (TableEnvironmentInternal) created;
    }

    /** A null value removes the option. */
    private void set(String key, String value) {
        TableConfig config = tables.getConfig();
        if (value == null) {
            options.remove(key);
            config.getConfiguration().removeKey(key);
        } else {
            OptionCheck.check(key, value);
            options.put(key, value);
            config.set(key, value);
        }
    }
}
