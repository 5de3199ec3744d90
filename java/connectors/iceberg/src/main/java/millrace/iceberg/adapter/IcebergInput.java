package millrace.iceberg.adapter;

import java.io.IOException;
import millrace.columnar.RandomInput;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A file, read through the table's FileIO. */
final class IcebergInput implements RandomInput {
    private final InputFile file;
    private final SeekableInputStream stream;

    IcebergInput(InputFile file) {
        this.file = file;
        stream = file.newStream();
    }

    @Override
    public String path() {
        return file.location();
    }

    @Override
    public long length() {
        return file.getLength();
    }

    @Override
    public void read(long position, byte[] to, int size) throws IOException {
        if (stream instanceof RangeReadable) {
            ((RangeReadable) stream).readFully(position, to, 0, size);
        } else {
            stream.seek(position);
            IOUtil.readFully(stream, to, 0, size);
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
