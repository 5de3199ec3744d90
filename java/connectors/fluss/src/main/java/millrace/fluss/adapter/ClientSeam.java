package millrace.fluss.adapter;

import java.util.Iterator;
import java.util.LinkedList;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import millrace.fluss.ReaderSeam;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.MetricGroup;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.log.LogFetchCollector;
import org.apache.fluss.flink.source.deserializer.FlussDeserializationSchema;
import org.apache.fluss.flink.source.reader.FlinkSourceSplitReader;
import org.apache.fluss.memory.MemorySegment;
import org.apache.fluss.metadata.LogFormat;
import org.apache.fluss.metadata.SchemaGetter;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.record.LogRecordBatch;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.utils.Projection;

/**
 * Fluss's client has no API for batches, so here many rows pose as one record, whose offset is that
 * of the last. The client's fetching, checksums, retries and positions, and the connector's state
 * and metrics, then work as they are. A fetch's log batches give {@link Slice}s, the {@link
 * SliceCollector} joins those into {@link Run}s, and the {@link RunDecoder} makes a batch of each.
 */
public final class ClientSeam implements ReaderSeam {
    /** With these the client copies a record. */
    private static final InternalRow.FieldGetter[] SLICE_GETTERS = {Slice::in};

    private final Members members;

    public ClientSeam() throws ReflectiveOperationException {
        members = new Members();
    }

    @Override
    @SuppressWarnings("unchecked")
    public BatchSourceReader.Decoding install(
            SourceReader<?, ?> reader, SourceSpec spec, MetricGroup metrics) {
        Object emitter = members.emitter.get(reader);
        RunDecoder decoder =
                new RunDecoder(
                        (FlussDeserializationSchema<Object>) members.deserializer.get(emitter),
                        spec,
                        metrics);
        members.deserializer.set(emitter, decoder);

        Object fetchers = members.fetchers.get(reader);
        Supplier<FlinkSourceSplitReader> stock =
                (Supplier<FlinkSourceSplitReader>) members.splitReaders.get(fetchers);
        Supplier<FlinkSourceSplitReader> changed = () -> giveRuns(stock.get(), spec.batchSize());
        members.splitReaders.set(fetchers, changed);
        return decoder;
    }

    /** Requires: the reader has no splits yet. */
    @SuppressWarnings("unchecked")
    public FlinkSourceSplitReader giveRuns(FlinkSourceSplitReader reader, int batchSize) {
        TableInfo table = ((Table) members.table.get(reader)).getTableInfo();
        if (table.getTableConfig().getLogFormat() != LogFormat.ARROW) {
            return reader;
        }
        Object fetcher = members.fetcher.get(members.scanner.get(reader));
        Object localContext = members.localContext.get(fetcher);
        Projection projection = (Projection) members.projection.get(fetcher);
        SchemaGetter schemas = (SchemaGetter) members.schemas.get(localContext);
        LogLayout local = new LogLayout(table, false, projection, schemas);
        LogLayout remote = new LogLayout(table, true, projection, schemas);
        Map<TableBucket, Long> stops = (Map<TableBucket, Long>) members.stoppingOffsets.get(reader);

        members.fetches.set(
                members.buffer.get(fetcher),
                new Arrivals(
                        fetch -> {
                            boolean isLocal = members.fetchContext.get(fetch) == localContext;
                            giveSlices(fetch, isLocal ? local : remote, stops, batchSize);
                        }));
        LogFetchCollector collector = (LogFetchCollector) members.collector.get(fetcher);
        members.pollRecords.set(collector, 1);
        members.collector.set(fetcher, new SliceCollector(collector, batchSize));
        return reader;
    }

    /** Runs on a network thread. The fetcher's, which owns {@code stops}, takes the batches. */
    @SuppressWarnings("unchecked")
    private void giveSlices(
            Object fetch, LogLayout layout, Map<TableBucket, Long> stops, int batchSize) {
        Iterator<LogRecordBatch> stock = (Iterator<LogRecordBatch>) members.fetchBatches.get(fetch);
        TableBucket bucket = (TableBucket) members.fetchBucket.get(fetch);
        members.fetchGetters.set(fetch, SLICE_GETTERS);
        members.fetchBatches.set(
                fetch,
                new Iterator<LogRecordBatch>() {
                    @Override
                    public boolean hasNext() {
                        return stock.hasNext();
                    }

                    @Override
                    public LogRecordBatch next() {
                        LogRecordBatch batch = members.inMemory(stock.next());
                        return new SlicedBatch(
                                (MemorySegment) members.segment.get(batch),
                                (int) members.position.get(batch),
                                layout,
                                (long) members.fetchOffset.get(fetch),
                                stops.getOrDefault(bucket, Long.MAX_VALUE),
                                batchSize);
                    }
                });
    }

    /** The client's queue of completed fetches, which it only ever adds to one by one. */
    private static final class Arrivals extends LinkedList<Object> {
        private final transient Consumer<Object> change;

        Arrivals(Consumer<Object> change) {
            this.change = change;
        }

        @Override
        public boolean add(Object fetch) {
            change.accept(fetch);
            return super.add(fetch);
        }
    }
}
