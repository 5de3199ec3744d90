package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import millrace.runtime.NativeLibrary;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.flink.sink.IcebergStreamWriterMetrics;
import org.apache.iceberg.io.WriteResult;

/** One subtask of either of Iceberg's sinks. It has no state: a checkpoint ends all its files. */
final class TableWriter implements AutoCloseable {
    private final IcebergStreamWriterMetrics metrics;
    private final Counter rowsIn;

    private AutoCloseable memory;
    private TableFiles files;
    private PartitionRuns partitions;
    private BatchBuilder rows;
    private boolean whole = true;

    /** Takes the task's memory budget. */
    interface Budget {
        AutoCloseable take() throws Exception;
    }

    TableWriter(SinkPlan plan, TaskInfo task, MetricGroup group, Counter rowsIn, Budget budget)
            throws IOException {
        NativeLibrary.require(plan.buildId);
        this.rowsIn = rowsIn;
        metrics = new IcebergStreamWriterMetrics(group, plan.tableName);
        plan.initialize(task.getIndexOfThisSubtask(), task.getAttemptNumber());
        try {
            memory = budget.take();
            files = plan.keys == null ? new AppendedFiles(plan) : new ChangedFiles(plan);
            partitions = new PartitionRuns(plan);
            rows = new BatchBuilder(plan.type, BatchBuilder.EVERYTHING, BatchRef.MAX_ROWS);
        } catch (Exception e) {
            IOUtils.closeQuietly(this);
            throw new IOException("The writer of " + plan.tableName + " did not open.", e);
        }
    }

    /** A BatchRef or a RowData. */
    void write(Object record) throws IOException {
        requireWhole();
        whole = false;
        take(record);
        whole = true;
    }

    private void take(Object record) throws IOException {
        if (record instanceof BatchRef) {
            BatchRef batch = (BatchRef) record;
            rowsIn.inc(batch.size() - 1); // Flink has counted one.
            writeRows();
            partitions.forEach(batch, files::write);
            return;
        }
        rows.add((RowData) record);
        if (rows.isFull()) {
            writeRows();
        }
    }

    WriteResult complete() throws IOException {
        requireWhole();
        long start = System.nanoTime();
        writeRows();
        WriteResult result = files.complete();
        metrics.updateFlushResult(result);
        metrics.flushDuration(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        return result;
    }

    /** A source may swallow the failure of a chained writer, which has then lost other rows too. */
    private void requireWhole() throws IOException {
        if (!whole) {
            throw new IOException("A write has failed, so the open files cannot be committed.");
        }
    }

    private void writeRows() throws IOException {
        if (rows.size() > 0) {
            partitions.forEach(rows.build(), files::write);
            rows.clear();
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(files, partitions, rows, memory);
    }
}
