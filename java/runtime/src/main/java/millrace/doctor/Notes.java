package millrace.doctor;

import java.io.PrintStream;

/** What the doctor finds, a line each. */
final class Notes {
    private final PrintStream out;
    private int problems;

    Notes(PrintStream out) {
        this.out = out;
    }

    void ok(String subject, String finding) {
        print("ok", subject, finding);
    }

    /** Millrace works, but not as well as it could. */
    void note(String subject, String finding, String remedy) {
        print("note", subject, finding + ". " + remedy);
    }

    /** Jobs stay on Flink, or fail. */
    void problem(String subject, String finding, String remedy) {
        problems++;
        print("PROBLEM", subject, finding + ". " + remedy);
    }

    int problems() {
        return problems;
    }

    private void print(String grade, String subject, String text) {
        out.printf("%-8s %-10s %s%n", grade, subject, text);
    }
}
