package millrace.delta.adapter;

import java.io.IOException;
import java.io.OutputStream;
import millrace.delta.table.DataFiles;
import millrace.delta.table.FileShape;
import org.apache.flink.table.data.RowData;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes a data file with the parquet-java that Kernel brings. */
final class ParquetRowWriter implements DataFiles.RowWriter {
    private final FileShape shape;
    private final ParquetWriter<RowData> parquet;

    ParquetRowWriter(
            OutputStream out, FileShape shape, long rowGroupBytes, ParquetConfiguration settings)
            throws IOException {
        this.shape = shape;
        parquet =
                new Builder(new Target(out), shape)
                        .withConf(settings)
                        .withCompressionCodec(CompressionCodecName.fromConf(shape.codec))
                        .withRowGroupSize(rowGroupBytes)
                        .build();
    }

    @Override
    public void write(RowData row) throws IOException {
        parquet.write(row);
    }

    @Override
    public long size() {
        return parquet.getDataSize();
    }

    /** In this footer a NaN is the greatest value. */
    @Override
    public String finish() throws IOException {
        parquet.close();
        return FooterStatistics.of(parquet.getFooter(), leaf -> false, shape);
    }

    private static final class Builder extends ParquetWriter.Builder<RowData, Builder> {
        private final FileShape shape;

        Builder(OutputFile file, FileShape shape) {
            super(file);
            this.shape = shape;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // But still abstract.
        protected WriteSupport<RowData> getWriteSupport(Configuration configuration) {
            return new RowWriteSupport(shape);
        }
    }

    /** A stream as a file. Closing it does not close the stream. */
    private static final class Target extends PositionOutputStream implements OutputFile {
        private final OutputStream out;

        private long position;

        Target(OutputStream out) {
            this.out = out;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int size) throws IOException {
            out.write(bytes, offset, size);
            position += size;
        }
    }
}
