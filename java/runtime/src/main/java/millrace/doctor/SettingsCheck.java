package millrace.doctor;

import java.nio.file.Path;
import java.util.Optional;
import millrace.runtime.MillraceOptions;
import millrace.runtime.StateBackends;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessSpec;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.table.api.ValidationException;

/** Examines an installation's options: Millrace's own, the state backend and memory. */
final class SettingsCheck {
    /** Below this, even modest state goes to disk. */
    private static final MemorySize COMFORTABLE = MemorySize.ofMebiBytes(128);

    private final Notes notes;

    SettingsCheck(Notes notes) {
        this.notes = notes;
    }

    void run(Path folder, Configuration options) {
        try {
            Configuration config =
                    GlobalConfiguration.loadConfiguration(folder.toString(), options);
            if (examineOwnOptions(config)) {
                examineBackend(config);
                examineMemory(config);
            }
        } catch (RuntimeException e) {
            notes.problem("options", "Flink refuses " + folder + ": " + e.getMessage(), "Mend it.");
        }
    }

    private boolean examineOwnOptions(Configuration config) {
        int before = notes.problems();
        config.toMap()
                .forEach(
                        (key, value) -> {
                            try {
                                if (key.startsWith("millrace.")) {
                                    MillraceOptions.check(key, value);
                                }
                            } catch (ValidationException e) {
                                notes.problem("options", key + " is wrong", e.getMessage());
                            }
                        });
        if (notes.problems() > before) {
            return false;
        }
        if (!MillraceOptions.isEnabled(config) || new MillraceOptions(config).reportOnly()) {
            notes.note(
                    "options",
                    "Jobs stay on Flink by default",
                    "Each can set millrace.enabled to true and millrace.report-only to false.");
        }
        return true;
    }

    private void examineBackend(Configuration config) {
        Optional<String> other = StateBackends.unsupported(config);
        if (other.isPresent()) {
            notes.note(
                    "state",
                    "Jobs with state fall back on the backend " + other.get(),
                    "Set state.backend.type to rocksdb or hashmap.");
        }
    }

    private void examineMemory(Configuration config) {
        TaskExecutorProcessSpec process = TaskExecutorProcessUtils.processSpecFromConfig(config);
        MemorySize perSlot =
                process.getManagedMemorySize()
                        .add(process.getTaskOffHeapSize())
                        .divide(Math.max(1, config.get(TaskManagerOptions.NUM_TASK_SLOTS)));
        MemorySize budget = MillraceOptions.memoryBudget(config).orElse(perSlot);
        String finding = "A slot's budget is " + budget.getMebiBytes() + " MiB";
        if (budget.compareTo(perSlot) > 0) {
            notes.note(
                    "memory",
                    finding + ", but Flink sets aside only " + perSlot.getMebiBytes(),
                    "Raise taskmanager.memory.managed.size, or the container may be killed.");
        } else if (budget.compareTo(COMFORTABLE) < 0) {
            notes.note(
                    "memory",
                    finding + ", so state soon goes to disk",
                    "Raise taskmanager.memory.managed.fraction.");
        } else {
            notes.ok("memory", finding);
        }
    }
}
