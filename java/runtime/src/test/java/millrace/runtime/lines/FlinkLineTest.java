package millrace.runtime.lines;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkLineTest {
    @ParameterizedTest
    @ValueSource(strings = {"1.20.0", "1.20.12", "2.2.1", "2.2.1-vendor-3", "2.3.0"})
    void aReleaseOfAKnownLineFits(String version) {
        assertThat(FlinkLine.misfit(version)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.19.3", "1.2.0", "2.1.1", "2.20.0", "2.3-SNAPSHOT", "<unknown>"})
    void anotherIsNamed(String version) {
        assertThat(FlinkLine.misfit(version))
                .hasValue("it needs Flink 1.20, 2.2 or 2.3, not " + version);
    }
}
