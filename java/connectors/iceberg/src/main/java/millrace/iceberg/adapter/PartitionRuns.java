package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.List;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.edge.PartitionSorter;
import millrace.runtime.edge.RowGroups;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;

/**
 * Cuts a batch into the rows of each partition, in their order. Where equal partitions are equal
 * bytes, C++ groups the rows and Iceberg sees one of each group.
 */
final class PartitionRuns implements AutoCloseable {
    /** The partition is null in a table without any. The rows last only for the call. */
    interface Taker {
        void take(PartitionKey partition, BatchRef rows) throws IOException;
    }

    private final BatchSlicer slicer = new BatchSlicer();
    private final RowGroups groups = new RowGroups();
    private final int[] partitionOfRow = new int[BatchRef.MAX_ROWS];
    private final Partitioner partitioner;
    private final PartitionSorter sorter;

    PartitionRuns(SinkPlan plan) {
        List<PartitionField> fields = plan.spec.fields();
        partitioner = plan.spec.isUnpartitioned() ? null : new Partitioner(plan);
        sorter =
                partitioner != null && fields.stream().allMatch(field -> isPlain(field, plan))
                        ? new PartitionSorter(fields.stream().mapToInt(plan::positionOf).toArray())
                        : null;
    }

    private static boolean isPlain(PartitionField field, SinkPlan plan) {
        if (!field.transform().isIdentity() || plan.positionOf(field) < 0) {
            return false;
        }
        LogicalType type = plan.type.getTypeAt(plan.positionOf(field));
        return type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE)
                || type.isAnyOf(
                        LogicalTypeFamily.CHARACTER_STRING,
                        LogicalTypeFamily.BINARY_STRING,
                        LogicalTypeFamily.EXACT_NUMERIC);
    }

    void forEach(BatchRef batch, Taker taker) throws IOException {
        if (partitioner == null) {
            taker.take(null, batch);
        } else if (sorter == null) {
            List<PartitionKey> partitions = partitioner.assign(batch, partitionOfRow);
            groups.forEach(
                    batch,
                    partitionOfRow,
                    partitions.size(),
                    (group, rows) -> taker.take(partitions.get(group), rows));
        } else {
            BatchRef sorted = sorter.sort(batch);
            for (int group = 0, first = 0; first < batch.size(); first = sorter.end(group++)) {
                taker.take(
                        partitioner.partitionOf(sorted, first),
                        slicer.slice(sorted, first, sorter.end(group) - first));
            }
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(slicer, groups, sorter);
    }
}
