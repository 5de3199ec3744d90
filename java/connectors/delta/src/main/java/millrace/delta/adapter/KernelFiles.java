package millrace.delta.adapter;

import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import millrace.columnar.RandomInput;
import millrace.columnar.WrittenFile;
import millrace.delta.table.Column;
import millrace.delta.table.DataFile;
import millrace.delta.table.DataFiles;
import millrace.delta.table.DeltaException;
import millrace.delta.table.FileShape;
import millrace.delta.table.TableLayout;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** A table's data files, through the file system that Kernel uses for its log. */
final class KernelFiles implements DataFiles {
    private final Engine engine;
    private final LocalAwareFileIO io;
    private final ParquetConfiguration parquet;
    private final Path root;
    private final Map<TableLayout, StructType> physicalSchemas = new ConcurrentHashMap<>();

    KernelFiles(Engine engine, LocalAwareFileIO io, Configuration hadoop, Path root) {
        this.engine = engine;
        this.io = io;
        this.root = root;
        parquet = new HadoopParquetConfiguration(hadoop);
    }

    private String resolve(String path) {
        return new Path(root, new Path(URI.create(path))).toString();
    }

    @Override
    public RandomInput open(DataFile file) throws IOException {
        String path = resolve(file.path);
        SeekableInputStream in = io.newInputFile(path, file.size).newStream();
        return new RandomInput() {
            @Override
            public String path() {
                return path;
            }

            @Override
            public long length() {
                return file.size;
            }

            @Override
            public void read(long position, byte[] to, int size) throws IOException {
                in.seek(position);
                in.readFully(to, 0, size);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    @Override
    public OutputStream create(String path) throws IOException {
        return io.newOutputFile(resolve(path)).create(false);
    }

    @Override
    public void sync(List<DataFile> files) throws IOException {
        io.sync(files.stream().map(file -> resolve(file.path)).collect(Collectors.toList()));
    }

    @Override
    public boolean exists(String path) throws IOException {
        try {
            io.getFileStatus(resolve(path));
            return true;
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    @Override
    public void delete(String path) throws IOException {
        io.delete(resolve(path));
    }

    @Override
    public long[] deletedRows(DataFile file) {
        if (file.deletionVector == null) {
            return new long[0];
        }
        try {
            DeletionVectorDescriptor vector =
                    DeletionVectorDescriptor.fromRow(KernelActions.deletionVector(file));
            return DeletionVectorUtils.loadNewDvAndBitmap(engine, root.toString(), vector)
                    ._2
                    .toArray();
        } catch (RuntimeException e) {
            throw new DeltaException(
                            "The deletion vector of %s cannot be read: %s", resolve(file.path), e)
                    .causedBy(e);
        }
    }

    @Override
    public RowReader readRows(
            DataFile file, long start, long length, TableLayout layout, List<Column> columns)
            throws IOException {
        return new KernelRowReader(
                io.newInputFile(resolve(file.path), file.size),
                start,
                length,
                parquet,
                physicalSchemas.computeIfAbsent(layout, KernelTypes::physicalSchema),
                columns,
                file.constants(columns),
                deletedRows(file));
    }

    @Override
    public RowWriter writeRows(OutputStream out, FileShape shape, long rowGroupBytes)
            throws IOException {
        return new ParquetRowWriter(out, shape, rowGroupBytes, parquet);
    }

    @Override
    public Object parquetSchema(FileShape shape) {
        return ParquetSchemas.of(shape);
    }

    @Override
    public String statistics(WrittenFile file, FileShape shape) throws IOException {
        ParquetMetadata footer =
                new ParquetMetadataConverter()
                        .readParquetMetadata(
                                new ByteArrayInputStream(file.footer),
                                ParquetMetadataConverter.NO_FILTER);
        return FooterStatistics.of(footer, leaf -> file.nanCounts[leaf] > 0, shape);
    }
}
