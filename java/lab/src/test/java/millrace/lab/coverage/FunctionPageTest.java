package millrace.lab.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import millrace.lab.grammar.SignatureFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FunctionPageTest {
    private static final Path FILE = Path.of("../../docs/functions.md");

    private static FunctionPage page;

    @BeforeAll
    static void plan() {
        page = new FunctionPage(SignatureFile.readAll());
    }

    @Test
    void everyBuiltInHasASignature() {
        assertThat(page.withoutSignature()).isEmpty();
    }

    @Test
    void everySignatureIsTrue() {
        assertThat(page.untrueSignatures()).isEmpty();
    }

    @Test
    void nearlyAllBuiltInsHaveAKernel() {
        assertThat(page.share(FunctionPage.Status.JVM)).isLessThanOrEqualTo(0.05);
    }

    @Test
    void thePageIsCurrent() throws IOException {
        if (Boolean.getBoolean("functions.record")) {
            Files.writeString(FILE, page.text());
        }
        assertThat(FILE).content().isEqualTo(page.text());
    }

    @Test
    void untrueSignaturesAreFound() {
        String file =
                """
                ABS: ABS({INT})  -- jvm: always
                ABS: ABS({INT}, {INT})
                ABSOLUTE: ABS({INT})
                ABS: ABS({number})
                """;
        FunctionPage untrue = new FunctionPage(SignatureFile.parse("a", file));
        assertThat(untrue.untrueSignatures())
                .containsExactly(
                        "a.txt:1 ABS({INT}): it has a kernel, against its mark",
                        "a.txt:2 ABS({INT}, {INT}): stock Flink runs none of its calls",
                        "a.txt:3 ABS({INT}): ABSOLUTE is no built-in");
        assertThat(untrue.withoutSignature()).contains("UPPER", "||").doesNotContain("ABS", "SUM");
    }
}
