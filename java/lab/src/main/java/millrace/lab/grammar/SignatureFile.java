package millrace.lab.grammar;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the files in resources/signatures. docs/testing.md describes them. */
public final class SignatureFile {
    private static final List<String> FAMILIES =
            List.of("logic", "number", "cast", "text", "pattern", "time", "collection", "json");

    private SignatureFile() {}

    public static List<Signature> readAll() {
        List<Signature> all = new ArrayList<>();
        for (String family : FAMILIES) {
            try (InputStream in =
                    SignatureFile.class.getResourceAsStream("/signatures/" + family + ".txt")) {
                if (in != null) {
                    all.addAll(
                            parse(family, new String(in.readAllBytes(), StandardCharsets.UTF_8)));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return all;
    }

    public static List<Signature> parse(String family, String file) {
        List<String> lines = file.lines().map(String::strip).toList();
        Map<String, List<String>> pools = new HashMap<>();
        for (String line : lines) {
            if (line.startsWith("pool ")) {
                String[] parts = line.substring("pool ".length()).split(":", 2);
                pools.computeIfAbsent(parts[0], name -> new ArrayList<>())
                        .addAll(split(parts[1], " | "));
            }
        }
        List<Signature> signatures = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            try {
                if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith("pool ")) {
                    signatures.add(parseLine(family, i + 1, line, pools));
                }
            } catch (RuntimeException e) {
                throw new IllegalArgumentException(
                        family + ".txt:" + (i + 1) + ": " + e.getMessage());
            }
        }
        return signatures;
    }

    private static Signature parseLine(
            String family, int number, String line, Map<String, List<String>> pools) {
        String[] named = line.split(": ", 2);
        if (named.length < 2) {
            throw new IllegalArgumentException("it is not of the form NAME: sql");
        }
        List<String> parts = split(named[1], " -- ");
        String sql = parts.get(0);
        List<String> marks = parts.subList(1, parts.size());
        for (String mark : marks) {
            if (!mark.matches("varies|no-bench|jvm: .+")) {
                throw new IllegalArgumentException("there is no mark '" + mark + "'");
            }
        }
        List<String> texts = new ArrayList<>();
        List<Hole> holes = new ArrayList<>();
        int from = 0;
        for (int open = find(sql, "{", 0); open >= 0; open = find(sql, "{", from)) {
            int close = find(sql, "}", open);
            if (close < 0) {
                throw new IllegalArgumentException("a hole does not end");
            }
            texts.add(sql.substring(from, open));
            Hole hole = Hole.parse(sql.substring(open + 1, close), pools);
            TypePattern.check(hole.type());
            holes.add(hole);
            from = close + 1;
        }
        texts.add(sql.substring(from));
        return new Signature(family, number, named[0], sql, marks, texts, holes);
    }

    /** At each separator outside SQL's quotes. */
    static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int at = find(text, separator, 0); at >= 0; at = find(text, separator, from)) {
            parts.add(text.substring(from, at).strip());
            from = at + separator.length() - 1;
        }
        parts.add(text.substring(from).strip());
        return parts;
    }

    private static int find(String text, String wanted, int from) {
        boolean quoted = false;
        for (int i = from; i < text.length(); i++) {
            quoted ^= text.charAt(i) == '\'';
            if (!quoted && text.startsWith(wanted, i)) {
                return i;
            }
        }
        return -1;
    }
}
