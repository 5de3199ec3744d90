package millrace.tests.fluss;

import static millrace.tests.fluss.Fluss.row;
import static org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import millrace.fluss.adapter.ClientSeam;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.fluss.flink.source.metrics.FlinkSourceReaderMetrics;
import org.apache.fluss.flink.source.reader.FlinkSourceSplitReader;
import org.apache.fluss.flink.source.reader.RecordAndPos;
import org.apache.fluss.flink.source.split.LogSplit;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import org.junit.jupiter.api.Test;

/** Only a table with a data lake has stopping offsets, so this drives Fluss's split reader. */
class FlussOffsetsTest {
    @Test
    void aSplitStartsAndStopsWithinLogBatches() throws Exception {
        Fluss fluss = Fluss.shared();
        fluss.execute("CREATE TABLE offsets (id INT)");
        fluss.append("offsets", i -> row(i), 0, 20, 1, 1, 2, 3, 20);
        TableInfo table = fluss.table("offsets").getTableInfo();
        FlinkSourceSplitReader reader =
                new FlinkSourceSplitReader(
                        fluss.clientOptions(),
                        table.getTablePath(),
                        table.getRowType(),
                        null,
                        new FlinkSourceReaderMetrics(
                                InternalSourceReaderMetricGroup.wrap(
                                        createUnregisteredOperatorMetricGroup())),
                        null);
        new ClientSeam().giveRuns(reader, 10);
        LogSplit split = new LogSplit(new TableBucket(table.getTableId(), 0), null, 7, 29);
        reader.handleSplitsChanges(new SplitsAddition<>(List.of(split)));

        List<String> runs = new ArrayList<>();
        RecordsWithSplitIds<RecordAndPos> fetch;
        do {
            fetch = reader.fetch();
            while (fetch.nextSplit() != null) {
                for (RecordAndPos run; (run = fetch.nextRecordFromSplit()) != null; ) {
                    runs.add(run.record().toString().replaceAll(" of .*", ""));
                }
            }
        } while (fetch.finishedSplits().isEmpty());
        reader.close();
        assertThat(runs).containsExactly("offsets 7 to 16", "offsets 17 to 26", "offsets 27 to 28");
    }
}
