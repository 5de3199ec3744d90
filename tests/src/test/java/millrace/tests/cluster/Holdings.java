package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a TaskManager holds, as counts that jobs which have ended must not raise. */
record Holdings(Map<String, Long> counts, long mallocKb) {
    /** The JVM must track its own memory, so that it can be told from that of libraries. */
    static final String JVM_OPTION = "-XX:NativeMemoryTracking=summary";

    /** Pools of Flink and of the JVM, which grow and shrink within bounds. */
    private static final Pattern ELASTIC_THREADS =
            Pattern.compile("flink-(pekko|metrics|taskexecu|scheduler).*|(C|GC|G) .*|Attach.*");

    /** The least that glibc adds to a block. It counts that, and the JVM does not. */
    private static final int BLOCK_OVERHEAD = 8;

    static Holdings of(Program taskManager, Path tmp) throws IOException {
        Map<String, Long> counts = new TreeMap<>();
        counts.put("job class loaders", taskManager.jobClassLoaders());
        Path process = Path.of("/proc", String.valueOf(taskManager.process().pid()));
        for (String thread : each(process.resolve("task"), Holdings::threadName)) {
            if (!ELASTIC_THREADS.matcher(thread).matches()) {
                counts.merge("threads " + thread, 1L, Long::sum);
            }
        }
        for (String target : each(process.resolve("fd"), Holdings::kindOfDescriptor)) {
            counts.merge("descriptors of " + target, 1L, Long::sum);
        }
        counts.put("temporary files and folders", countFiles(tmp.toFile()));
        // Only Millrace asks for huge pages, for the large blocks that it does not get from malloc.
        counts.put(
                "mappings of state",
                Files.readAllLines(process.resolve("smaps")).stream()
                        .filter(line -> line.startsWith("VmFlags:") && line.contains(" hg"))
                        .count());
        long all = number(taskManager.jcmd("VM.info"), "C-Heap outstanding allocations: (\\d+)K");
        String tracked = taskManager.jcmd("VM.native_memory");
        long jvm =
                number(tracked, "malloc: (\\d+)KB")
                        + number(tracked, "malloc: \\d+KB #(\\d+)") * BLOCK_OVERHEAD / 1024;
        return new Holdings(counts, all - jvm);
    }

    /** Without garbage, and without the free pages that malloc keeps for later. */
    static long residentKb(Program program) throws IOException {
        program.jcmd("GC.run");
        assertThat(program.jcmd("System.trim_native_heap")).contains("RSS");
        Path status = Path.of("/proc", String.valueOf(program.process().pid()), "status");
        return number(Files.readString(status), "VmRSS:\\s+(\\d+) kB");
    }

    /** The counts that are higher than at the {@code start}. */
    List<String> beyond(Holdings start) {
        List<String> grown = new ArrayList<>();
        counts.forEach(
                (what, count) -> {
                    long before = start.counts.getOrDefault(what, 0L);
                    if (count > before) {
                        grown.add("%s: %d, after %d".formatted(what, count, before));
                    }
                });
        return grown;
    }

    private interface Reader {
        String read(Path entry) throws IOException;
    }

    private static List<String> each(Path folder, Reader reader) throws IOException {
        List<String> texts = new ArrayList<>();
        for (File entry : folder.toFile().listFiles()) {
            try {
                texts.add(reader.read(entry.toPath()));
            } catch (NoSuchFileException ended) {
                // It is no longer held.
            }
        }
        return texts;
    }

    private static String threadName(Path task) throws IOException {
        return Files.readString(task.resolve("comm")).replaceAll("\\d", "").strip();
    }

    private static String kindOfDescriptor(Path link) throws IOException {
        String target = Files.readSymbolicLink(link).toString();
        return target.startsWith("/") ? "files" : target.replaceAll("\\d", "");
    }

    private static long countFiles(File folder) {
        long count = 0;
        File[] entries = folder.listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            count += 1 + countFiles(entry);
        }
        return count;
    }

    private static long number(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("'%s' in %s", pattern, text).isTrue();
        return Long.parseLong(found.group(1));
    }
}
