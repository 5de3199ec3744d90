package millrace.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FingerprintTest {
    /** Flink ends a TaskManager whose cancelled task goes on verifying a large checkpoint. */
    @Test
    void anInterruptEndsTheReading(@TempDir Path directory) throws Exception {
        Path file = Files.write(directory.resolve("table"), new byte[1 << 20]);
        assertThat(Fingerprint.of(file).size).isEqualTo(1 << 20);

        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> Fingerprint.of(file))
                    .isInstanceOf(InterruptedIOException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
