package millrace.fluss.adapter;

import java.lang.reflect.Method;
import millrace.runtime.PrivateField;
import millrace.runtime.PrivateMethod;
import org.apache.flink.connector.base.source.reader.SourceReaderBase;
import org.apache.flink.connector.base.source.reader.fetcher.SplitFetcherManager;
import org.apache.fluss.client.table.scanner.log.LogFetchBuffer;
import org.apache.fluss.client.table.scanner.log.LogFetchCollector;
import org.apache.fluss.client.table.scanner.log.LogFetcher;
import org.apache.fluss.client.table.scanner.log.LogScannerImpl;
import org.apache.fluss.flink.source.emitter.FlinkRecordEmitter;
import org.apache.fluss.flink.source.reader.FlinkSourceSplitReader;
import org.apache.fluss.record.DefaultLogRecordBatch;
import org.apache.fluss.record.FileLogInputStream.FileChannelLogRecordBatch;
import org.apache.fluss.record.LogRecordBatch;
import org.apache.fluss.record.LogRecordReadContext;

/** All that we reach by reflection. Making this fails if one is missing. */
final class Members {
    private final Class<?> fetch =
            Class.forName(LogFetcher.class.getPackageName() + ".CompletedFetch");

    final PrivateField emitter = new PrivateField(SourceReaderBase.class, "recordEmitter");
    final PrivateField fetchers = new PrivateField(SourceReaderBase.class, "splitFetcherManager");
    final PrivateField splitReaders =
            new PrivateField(SplitFetcherManager.class, "splitReaderFactory");
    final PrivateField deserializer =
            new PrivateField(FlinkRecordEmitter.class, "deserializationSchema");

    final PrivateField table = new PrivateField(FlinkSourceSplitReader.class, "table");
    final PrivateField scanner = new PrivateField(FlinkSourceSplitReader.class, "logScanner");
    final PrivateField stoppingOffsets =
            new PrivateField(FlinkSourceSplitReader.class, "stoppingOffsets");
    final PrivateField fetcher = new PrivateField(LogScannerImpl.class, "logFetcher");

    final PrivateField projection = new PrivateField(LogFetcher.class, "projection");
    final PrivateField localContext = new PrivateField(LogFetcher.class, "readContext");
    final PrivateField buffer = new PrivateField(LogFetcher.class, "logFetchBuffer");
    final PrivateField collector = new PrivateField(LogFetcher.class, "logFetchCollector");
    final PrivateField schemas = new PrivateField(LogRecordReadContext.class, "schemaGetter");
    final PrivateField fetches = new PrivateField(LogFetchBuffer.class, "completedFetches");
    final PrivateField pollRecords = new PrivateField(LogFetchCollector.class, "maxPollRecords");

    final PrivateField fetchBucket = new PrivateField(fetch, "tableBucket");
    final PrivateField fetchOffset = new PrivateField(fetch, "nextFetchOffset");
    final PrivateField fetchContext = new PrivateField(fetch, "readContext");
    final PrivateField fetchBatches = new PrivateField(fetch, "batches");
    final PrivateField fetchGetters = new PrivateField(fetch, "selectedFieldGetters");

    final PrivateField segment = new PrivateField(DefaultLogRecordBatch.class, "segment");
    final PrivateField position = new PrivateField(DefaultLogRecordBatch.class, "position");

    private final Method load = FileChannelLogRecordBatch.class.getDeclaredMethod("loadFullBatch");

    Members() throws ReflectiveOperationException {
        load.setAccessible(true);
    }

    /** A batch of a remote log lies in a file that the client has downloaded. */
    LogRecordBatch inMemory(LogRecordBatch batch) {
        if (!(batch instanceof FileChannelLogRecordBatch)) {
            return batch;
        }
        return PrivateMethod.invoke(load, batch);
    }
}
