package millrace.cli;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What this whole process uses from a moment on: tasks, collector, compiler and native threads. */
public final class ProcessMeter {
    private static final Duration QUIET_PERIOD = Duration.ofMillis(200);
    private static final Duration QUIET_CPU = Duration.ofMillis(20);
    private static final int MAX_PERIODS = 50;

    private static volatile byte[] garbage;

    private final long startResident = status("VmRSS:");
    private final long startCpu = processCpuNanos();
    private final long startWall = System.nanoTime();

    private ProcessMeter() throws IOException {}

    /** Starts once the garbage and the compilations that earlier work left are dealt with. */
    public static ProcessMeter startWhenQuiet() throws IOException, InterruptedException {
        System.gc();
        fillYoungGeneration();
        awaitQuiet();
        return new ProcessMeter();
    }

    public static void awaitQuiet() throws IOException, InterruptedException {
        for (int i = 0; i < MAX_PERIODS; i++) {
            ProcessMeter period = new ProcessMeter();
            Thread.sleep(QUIET_PERIOD.toMillis());
            if (period.cpu().compareTo(QUIET_CPU) <= 0) {
                break;
            }
        }
    }

    /** A short warm-up leaves part of it untouched, and a long-running job would not. */
    private static void fillYoungGeneration() {
        long before = collections();
        while (collections() == before) {
            for (int i = 0; i < 1000; i++) {
                garbage = new byte[4096];
            }
        }
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    public Duration cpu() {
        return Duration.ofNanos(processCpuNanos() - startCpu);
    }

    public Duration wall() {
        return Duration.ofNanos(System.nanoTime() - startWall);
    }

    /** An ended job's state outlives one collection, until the JVM's cleaners have run. */
    public static long liveHeapBytes() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            Thread.sleep(QUIET_PERIOD.toMillis());
            System.gc();
        }
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Since the process began, or since {@link #forgetPeak}. */
    public static long peakResidentBytes() throws IOException {
        return status("VmHWM:");
    }

    public static void forgetPeak() throws IOException {
        Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    }

    public long residentBytesAtStart() {
        return startResident;
    }

    private static long status(String name) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(name))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }

    private static long processCpuNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    }
}
