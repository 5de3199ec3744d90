package millrace.paimon.adapter;

import millrace.runtime.PrivateField;
import org.apache.flink.connector.base.source.reader.SourceReaderBase;
import org.apache.flink.connector.base.source.reader.fetcher.SplitFetcherManager;
import org.apache.paimon.fileindex.bitmap.ApplyBitmapIndexRecordReader;
import org.apache.paimon.flink.source.FileStoreSourceSplitReader;
import org.apache.paimon.format.parquet.reader.VectorizedParquetRecordReader;
import org.apache.paimon.io.DataFileRecordReader;
import org.apache.paimon.mergetree.compact.ConcatRecordReader;
import org.apache.paimon.reader.LimitRecordReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileReader;

/** The private members that a task reaches for when it reads. */
final class ReaderMembers {
    final PrivateField emitter = new PrivateField(SourceReaderBase.class, "recordEmitter");
    final PrivateField fetchers = new PrivateField(SourceReaderBase.class, "splitFetcherManager");
    final PrivateField splitReaders =
            new PrivateField(SplitFetcherManager.class, "splitReaderFactory");

    final PrivateField tableRead = new PrivateField(FileStoreSourceSplitReader.class, "tableRead");
    final PrivateField limiter = new PrivateField(FileStoreSourceSplitReader.class, "limiter");
    final PrivateField metrics = new PrivateField(FileStoreSourceSplitReader.class, "metrics");

    final PrivateField limited = new PrivateField(LimitRecordReader.class, "reader");
    final PrivateField concatenated = new PrivateField(ConcatRecordReader.class, "queue");
    final PrivateField indexed = new PrivateField(ApplyBitmapIndexRecordReader.class, "reader");
    final PrivateField index =
            new PrivateField(ApplyBitmapIndexRecordReader.class, "fileIndexResult");

    final PrivateField format = new PrivateField(DataFileRecordReader.class, "reader");
    final PrivateField rowType = new PrivateField(DataFileRecordReader.class, "tableRowType");
    final PrivateField mapping = new PrivateField(DataFileRecordReader.class, "indexMapping");
    final PrivateField partition = new PrivateField(DataFileRecordReader.class, "partitionInfo");
    final PrivateField systemFields = new PrivateField(DataFileRecordReader.class, "systemFields");
    final PrivateField selection = new PrivateField(DataFileRecordReader.class, "selection");

    final PrivateField parquet = new PrivateField(VectorizedParquetRecordReader.class, "reader");
    final PrivateField fields = new PrivateField(VectorizedParquetRecordReader.class, "fields");
    final PrivateField file = new PrivateField(ParquetFileReader.class, "file");
    final PrivateField stream = new PrivateField(ParquetFileReader.class, "f");
    final PrivateField pages = new PrivateField(ParquetFileReader.class, "blockRowRanges");

    /** Throws an IllegalStateException that names the first which is missing. */
    static void check() {
        new ReaderMembers();
    }
}
