package millrace.delta.table;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.runtime.connector.AdapterLoader;

/**
 * Where a table is, and the only way to Delta Kernel. Kernel's jars may be absent, or in a job's
 * jar, so no class outside the adapter package names them.
 */
public final class TableLocation implements Serializable {
    private static final long serialVersionUID = 1L;

    /** We use some of Kernel's internal classes, which change between its minor releases. */
    private static final String KERNEL_RELEASE = "4.4.";

    private static final String OPENER = "millrace.delta.adapter.KernelOpener";
    private static final String KERNEL_META = "io.delta.kernel.Meta";

    /** Artifacts, and a class of each. */
    private static final String[][] JARS = {
        {"delta-kernel-api", KERNEL_META},
        {"delta-kernel-defaults", "io.delta.kernel.defaults.engine.DefaultEngine"},
        {"delta-storage", "io.delta.storage.LogStore"},
        {"hadoop-client-api", "org.apache.hadoop.conf.Configuration"},
        {"parquet-hadoop", "org.apache.parquet.hadoop.ParquetReader"},
        {"parquet-column", "org.apache.parquet.schema.MessageType"},
        {"jackson-databind", "com.fasterxml.jackson.databind.ObjectMapper"},
        {"RoaringBitmap", "org.roaringbitmap.RoaringBitmap"}
    };

    /** What the adapter offers. */
    public interface Opener {
        DeltaTable open(String path, Map<String, String> hadoopOptions) throws IOException;
    }

    private final String path;
    private final HashMap<String, String> hadoopOptions;

    public TableLocation(String path, Map<String, String> hadoopOptions) {
        this.path = path;
        this.hadoopOptions = new HashMap<>(hadoopOptions);
    }

    /** Reads nothing yet. The result holds no resources, and any thread may use it. */
    public DeltaTable open(ClassLoader job) throws IOException {
        requireJars(job);
        try {
            return AdapterLoader.instantiate(OPENER, Opener.class, job).open(path, hadoopOptions);
        } catch (NoClassDefFoundError e) {
            throw lacking("the class " + e.getMessage()).causedBy(e);
        }
    }

    private static void requireJars(ClassLoader job) {
        List<String> missing = new ArrayList<>();
        for (String[] jar : JARS) {
            if (job.getResource(jar[1].replace('.', '/') + ".class") == null) {
                missing.add(jar[0]);
            }
        }
        if (!missing.isEmpty()) {
            throw lacking("these jars: " + String.join(", ", missing));
        }
        Object version;
        try {
            version = job.loadClass(KERNEL_META).getField("KERNEL_VERSION").get(null);
        } catch (ReflectiveOperationException e) {
            version = "a version that does not tell its number";
        }
        if (!version.toString().startsWith(KERNEL_RELEASE)) {
            throw new DeltaException(
                    "The connector 'delta-kernel' needs Delta Kernel %sx, but found %s.",
                    KERNEL_RELEASE, version);
        }
    }

    private static DeltaException lacking(String what) {
        return new DeltaException(
                "The connector 'delta-kernel' lacks %s. Add io.delta:delta-kernel-defaults:%sx with"
                        + " its dependencies, and hadoop-client-api and hadoop-client-runtime, to"
                        + " Flink's lib folder or to the job's jar.",
                what, KERNEL_RELEASE);
    }

    @Override
    public String toString() {
        return path;
    }
}
