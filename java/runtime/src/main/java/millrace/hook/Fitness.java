package millrace.hook;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** Whether this jar may take part in the Flink that it finds itself in. */
public final class Fitness {
    private Fitness() {}

    /** Why not, as a phrase. */
    public static Optional<String> wrongFlink() {
        return FlinkLine.misfit(EnvironmentInformation.getVersion());
    }

    /** The classes of one build could then meet the library of another. */
    public static Optional<String> secondCopy() {
        try {
            ClassLoader loader = Fitness.class.getClassLoader();
            List<String> jars =
                    Collections.list(loader.getResources(OneShotLoader.OWN_FACTORY)).stream()
                            .map(url -> url.getPath().replaceAll("^file:|!/.*", ""))
                            .distinct()
                            .collect(Collectors.toList());
            return jars.size() > 1
                    ? Optional.of("there are several copies of its jar: " + String.join(", ", jars))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
