package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import millrace.tests.cluster.FaultRound.Fault;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** No fault loses or repeats a row, or ends a process. A failed test leaves Flink's logs. */
@Tag("named")
class FaultsTest {
    private static final int COUNT = Integer.getInteger("faults.count", 100);
    private static final int PER_ROUND = 20;

    private final Random random = new Random(Long.getLong("faults.seed", 1));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    void injectedFaults() throws Exception {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < COUNT) {
            List<Fault> all = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(all, random);
            faults.addAll(all);
        }
        Map<Fault, Integer> suffered = new EnumMap<>(Fault.class);
        Set<String> ownFailures = new LinkedHashSet<>();
        long changes = 0;
        try (RiggedCluster cluster = new RiggedCluster(directory)) {
            cluster.start();
            for (int done = 0; done < COUNT; ) {
                try (var round = new FaultRound(cluster, directory.resolve("at-" + done), random)) {
                    round.start();
                    for (Fault fault : faults.subList(done, Math.min(COUNT, done + PER_ROUND))) {
                        System.out.printf("%d. %s, at %s%n", ++done, fault, round);
                        round.suffer(fault);
                        suffered.merge(fault, 1, Integer::sum);
                    }
                    changes += round.finish();
                    ownFailures.addAll(round.ownFailures());
                    System.out.printf("%d changes so far are stock's.%n", changes);
                }
            }
        }
        System.out.printf("%d faults lost and repeated no row: %s%n", COUNT, suffered);
        assertThat(ownFailures).as("failures that began in Millrace").isEmpty();
    }
}
