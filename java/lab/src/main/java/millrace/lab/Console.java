package millrace.lab;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Flink prints the code that it cannot compile, and some functions print their failures. */
public final class Console {
    private Console() {}

    /** Returns standard output, and keeps everyone else from it. */
    public static PrintStream takeOver() {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        return out;
    }
}
