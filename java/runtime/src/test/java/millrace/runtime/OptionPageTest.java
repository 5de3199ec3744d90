package millrace.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

class OptionPageTest {
    private static final Path FILE = Path.of("../../docs/configuration.md");
    private static final String HEAD = "| Option | Default | Meaning |\n| --- | --- | --- |\n";

    @Test
    void theTableIsCurrent() throws IOException {
        StringBuilder table = new StringBuilder(HEAD);
        for (Option option : Option.values()) {
            String byDefault = option.byDefault == null ? "unset" : "`" + option.byDefault + "`";
            table.append(
                    String.format("| `%s` | %s | %s |\n", option.key, byDefault, option.meaning));
        }
        if (Boolean.getBoolean("options.record")) {
            String rows = "\\Q" + HEAD + "\\E(\\|.*\n)*";
            Files.writeString(
                    FILE,
                    Files.readString(FILE)
                            .replaceFirst(rows, Matcher.quoteReplacement(table.toString())));
        }
        assertThat(FILE).content().contains(table + "\n");
    }
}
