package millrace.delta.adapter;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.internal.fs.Path;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableLocation;
import org.apache.hadoop.conf.Configuration;

/** Sets Kernel up for a path. */
public final class KernelOpener implements TableLocation.Opener {
    @Override
    public DeltaTable open(String path, Map<String, String> hadoopOptions) throws IOException {
        Configuration hadoop = new Configuration();
        hadoopOptions.forEach(hadoop::set);
        LocalAwareFileIO io = new LocalAwareFileIO(hadoop);
        Engine engine =
                new DefaultEngine(io) {
                    @Override
                    public ParquetHandler getParquetHandler() {
                        return new WholeCheckpoints(io, hadoop);
                    }

                    @Override
                    public List<MetricsReporter> getMetricsReporters() {
                        return List.of(); // The default logs the whole schema for every scan.
                    }
                };
        Path root = new Path(io.resolvePath(path));
        return new KernelTable(engine, root, new KernelFiles(engine, io, hadoop, root));
    }
}
