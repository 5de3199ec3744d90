package millrace.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a SQL script as editors save it, and cuts it into statements. */
public final class Script {
    static final int MAX_BYTES = 16 << 20;

    private static final Pattern OPENS_BLOCK =
            Pattern.compile("(?i)\\bSTATEMENT\\s+SET\\s+BEGIN\\b");
    private static final Pattern OPENS_CLIENT_BLOCK =
            Pattern.compile("(?i)BEGIN\\s+STATEMENT\\s+SET\\s*");
    private static final Pattern POSITION = Pattern.compile("line (\\d{1,8}), column (\\d{1,8})");

    /** Without its semicolon. It starts at this line and column of the script, counted from 1. */
    public record Statement(String sql, int line, int column) {
        /** Why it failed. A position in the message of a failed job is about data. */
        public String describe(Throwable failure) {
            String message = Failures.describe(failure);
            return message.startsWith(Failures.JOB_FAILED) ? message : relocate(message);
        }

        /** Rewrites the positions in one of Flink's messages to count from the script's start. */
        String relocate(String message) {
            return POSITION.matcher(message)
                    .replaceAll(
                            match -> {
                                int inLine = Integer.parseInt(match.group(1));
                                int inColumn = Integer.parseInt(match.group(2));
                                int shift = inLine == 1 ? column - 1 : 0;
                                return "line "
                                        + (line + inLine - 1)
                                        + ", column "
                                        + (inColumn + shift);
                            });
        }
    }

    /** A fault in the script's text. Line 0 stands for the whole file. */
    public static final class MalformedException extends RuntimeException {
        public final int line;

        MalformedException(int line, String message) {
            super(message);
            this.line = line;
        }
    }

    private final String text;
    private int countedUpTo;
    private int line = 1;
    private int lineStart;

    private Script(String text) {
        this.text = text;
    }

    /** At least one statement. A file that cannot be read is malformed too. */
    public static List<Statement> read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new MalformedException(0, Failures.describe(e));
        }
        if (bytes.length > MAX_BYTES) {
            throw new MalformedException(
                    0, "A script may have at most " + (MAX_BYTES >> 20) + " MiB.");
        }
        List<Statement> statements = split(decode(bytes));
        if (statements.isEmpty()) {
            throw new MalformedException(0, "The script has no statements.");
        }
        return statements;
    }

    /** As compilers name a place. */
    public static String place(Path file, int line) {
        return file + (line > 0 ? ":" + line : "");
    }

    public static List<Statement> split(String text) {
        return new Script(text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n")).statements();
    }

    private static String decode(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        boolean isUtf16 = mark == 0xFEFF || mark == 0xFFFE;
        Charset charset = isUtf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new MalformedException(0, "The file is not text in " + charset + ".");
        }
    }

    /** A statement set is one statement, in Flink's own form and in that of its SQL client. */
    private List<Statement> statements() {
        String code = codeAlone();
        List<Statement> statements = new ArrayList<>();
        int blockStart = -1;
        String blockHead = "";
        for (int from = 0, end; from < code.length(); from = end + 1) {
            end = code.indexOf(';', from);
            end = end < 0 ? code.length() : end;
            String piece = code.substring(from, end).stripLeading();
            int start = end - piece.length();
            if (piece.isEmpty()) {
                continue;
            }
            if (blockStart >= 0) {
                if (piece.strip().equalsIgnoreCase("END")) {
                    statements.add(statement(blockHead, blockStart, end));
                    blockStart = -1;
                }
            } else if (OPENS_CLIENT_BLOCK.matcher(piece).matches()) {
                blockHead = "EXECUTE STATEMENT SET BEGIN";
                blockStart = Math.min(end + 1, code.length());
            } else if (OPENS_BLOCK.matcher(piece).find()) {
                blockHead = "";
                blockStart = start;
            } else {
                statements.add(statement("", start, start + piece.stripTrailing().length()));
            }
        }
        if (blockStart >= 0) {
            throw new MalformedException(lineOf(blockStart), "This statement set has no END.");
        }
        return statements;
    }

    private Statement statement(String head, int start, int end) {
        int first = lineOf(start);
        return new Statement(
                head + text.substring(start, end), first, start - lineStart + 1 - head.length());
    }

    /** The text with blanks for comments and letters for quoted parts, so positions stay. */
    private String codeAlone() {
        StringBuilder code = new StringBuilder(text.length());
        while (code.length() < text.length()) {
            int at = code.length();
            char first = text.charAt(at);
            if (first == '\'' || first == '`') {
                // A doubled quote reads as two quoted parts, which comes to the same.
                code.append("x".repeat(endOf(at, 1, String.valueOf(first), "quote") - at));
            } else if (text.startsWith("--", at) || text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                code.append(" ".repeat((end < 0 ? text.length() : end) - at));
            } else if (text.startsWith("/*", at) && !text.startsWith("/*+", at)) {
                code.append(" ".repeat(endOf(at, 2, "*/", "comment") - at));
            } else if (text.startsWith("*/", at) && !text.startsWith("*/*", at)) {
                code.append("*/"); // The end of a hint, whose slash starts no comment.
            } else {
                code.append(first);
            }
        }
        return code.toString();
    }

    private int endOf(int start, int openerLength, String closer, String what) {
        int end = text.indexOf(closer, start + openerLength);
        if (end < 0) {
            throw new MalformedException(
                    lineOf(start), "This line's " + what + " is never closed.");
        }
        return end + closer.length();
    }

    /** Requires: positions never go back. */
    private int lineOf(int position) {
        for (; countedUpTo < position; countedUpTo++) {
            if (text.charAt(countedUpTo) == '\n') {
                line++;
                lineStart = countedUpTo + 1;
            }
        }
        return line;
    }
}
