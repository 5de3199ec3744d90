package millrace.iceberg.adapter;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import millrace.columnar.Conventions;
import millrace.columnar.Filter;
import millrace.columnar.ParquetScan;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.encryption.InputFilesDecryptor;
import org.apache.iceberg.flink.source.reader.RecordAndPosition;
import org.apache.iceberg.flink.source.split.IcebergSourceSplit;
import org.apache.iceberg.io.CloseableIterator;

/**
 * Takes one reader through its splits, on the fetcher's thread. A split's position is the index of
 * a file and a count of its rows, after filters and deletes.
 */
final class SplitDecoding implements BatchSourceReader.Decoding {
    final ScanPlan plan;
    final FileSurveys surveys;
    final Filter filter;

    private final SourceSpec spec;
    private final MetricGroup metrics;

    ParquetScan scan;
    BatchSlicer slicer;

    /** Of the pushed LIMIT. As in Iceberg, the rows before a restored position count too. */
    private long allowed;

    SplitDecoding(ScanPlan plan, SourceSpec spec, MetricGroup metrics) {
        this.plan = plan;
        this.spec = spec;
        this.metrics = metrics;
        surveys = new FileSurveys(plan);
        filter = plan.filter();
        allowed = plan.limit;
    }

    @Override
    public void open() throws IOException {
        scan = new ParquetScan(plan.type, spec.demand(), spec.batchSize(), Conventions.ICEBERG);
        scan.report(metrics);
        slicer = new BatchSlicer();
    }

    CloseableIterator<RecordsWithSplitIds<RecordAndPosition<Object>>> read(
            IcebergSourceSplit split) {
        return new Split(split);
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(scan, slicer);
    }

    private final class Split
            implements CloseableIterator<RecordsWithSplitIds<RecordAndPosition<Object>>> {
        private final String id;
        private final List<FileScanTask> tasks;
        private final InputFilesDecryptor inputs;

        private int index;
        private FileRuns file;
        private long position;
        private long restored;
        private Run ready;

        Split(IcebergSourceSplit split) {
            id = split.splitId();
            tasks = new ArrayList<>(split.task().files());
            inputs = new InputFilesDecryptor(split.task(), plan.io, plan.encryption);
            index = split.fileOffset();
            restored = split.recordOffset();
            if (index >= tasks.size()) {
                throw beyondEnd();
            }
        }

        @Override
        public boolean hasNext() {
            try {
                while (ready == null && allowed > 0 && index < tasks.size()) {
                    step();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return ready != null;
        }

        private void step() throws IOException {
            if (file == null) {
                file = new FileRuns(SplitDecoding.this, tasks.get(index), inputs);
            }
            Run run;
            try {
                run = file.next();
            } catch (IOException | RuntimeException e) {
                // Many of Iceberg's errors name no file.
                throw new IOException("Failed to read " + tasks.get(index).file().location(), e);
            }
            if (run == null) {
                endFile();
                return;
            }
            run.keepAtMost(allowed);
            allowed -= run.size();
            position += run.size();
            restored -= run.drop(restored);
            if (run.size() == 0) {
                run.recycle();
            } else {
                run.place(id, index, position - run.size());
                ready = run;
            }
        }

        /** Iceberg gives the rows that follow a split's first, empty files the first's index. */
        private void endFile() throws IOException {
            if (restored > 0 && (position > 0 || index + 1 == tasks.size())) {
                throw beyondEnd();
            }
            file.close();
            file = null;
            position = 0;
            index++;
        }

        private IllegalStateException beyondEnd() {
            return new IllegalStateException(
                    "The restored position lies beyond the end of file " + index + " of " + id);
        }

        @Override
        public Run next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Run next = ready;
            ready = null;
            return next;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
