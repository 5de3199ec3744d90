package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import millrace.runtime.NativeLibrary;
import org.apache.flink.configuration.MemorySize;
import org.slf4j.LoggerFactory;

/** The memory budget that the native operators of one slot share. Any thread may use it. */
final class SlotMemory implements Closeable {
    /** A task's frames are freed when its thread ends, so the budget stays readable after close. */
    private static final Cleaner CLEANER = Cleaner.create();

    final long limit;

    private final long budget;
    private long rocksDbMemory;
    private boolean spilled;

    SlotMemory(long limit) {
        this.limit = limit;
        long handle = NativeStorage.newBudget(limit);
        CLEANER.register(this, () -> NativeStorage.freeBudget(handle));
        budget = handle;
    }

    long handle() {
        return budget;
    }

    /** The handle of RocksDB's caches, which draw on the budget. This loads RocksDB. */
    synchronized long forRocksDb() throws IOException {
        if (rocksDbMemory == 0) {
            NativeLibrary.loadRocksDb();
            rocksDbMemory = RocksTier.newMemory(budget);
        }
        return rocksDbMemory;
    }

    synchronized long used() {
        return NativeStorage.used(budget);
    }

    synchronized long peak() {
        return NativeStorage.peak(budget);
    }

    synchronized void warnOfSpillingOnce() {
        if (!spilled) {
            spilled = true;
            LoggerFactory.getLogger(SlotMemory.class)
                    .warn(
                            "Millrace's state has outgrown this slot's memory budget of {}, and"
                                    + " spills to local disk. Raise taskmanager.memory.managed.size,"
                                    + " or set state.backend.type to rocksdb and"
                                    + " execution.checkpointing.incremental to true.",
                            new MemorySize(limit).toHumanReadableString());
        }
    }

    @Override
    public synchronized void close() {
        if (rocksDbMemory != 0) {
            RocksTier.freeMemory(rocksDbMemory);
            rocksDbMemory = 0;
        }
    }
}
