package millrace.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ConnectorCheckTest {
    @Test
    void itRecommendsTheVersionsThatAreTested() throws IOException {
        String pom = Files.readString(Path.of("../pom.xml"));
        assertThat(ConnectorCheck.TESTED.values())
                .allMatch(version -> pom.contains(".version>" + version + "<"));
    }
}
