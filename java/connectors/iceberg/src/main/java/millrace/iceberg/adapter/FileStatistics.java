package millrace.iceberg.adapter;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import millrace.columnar.WrittenFile;
import millrace.runtime.PrivateMethod;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What a manifest says of a file. Iceberg's own code derives it from the footer, under the table's
 * metrics modes. Only for floats does its writer count by itself, and so does ours.
 */
final class FileStatistics {
    private final Class<?> converterClass =
            Members.parquet("format.converter.ParquetMetadataConverter");
    private final Class<?> footerClass = Members.parquet("hadoop.metadata.ParquetMetadata");

    private final Object converter = Members.create(converterClass);
    private final Method parse =
            Members.method(
                    Members.parquet("format.Util"),
                    "readFileMetaData",
                    InputStream.class,
                    int.class);
    private final Method convert =
            Members.method(converterClass, "fromParquetMetadata", parse.getReturnType());
    private final Method splitOffsets =
            Members.method(ParquetUtil.class, "getSplitOffsets", footerClass);
    private final Method metrics =
            Members.method(
                    Members.iceberg("parquet.ParquetMetrics"),
                    "metrics",
                    Schema.class,
                    Members.parquet("schema.MessageType"),
                    MetricsConfig.class,
                    footerClass,
                    Stream.class);

    private final FileLayout layout;
    private final MetricsConfig config;
    private final Object messageType;

    FileStatistics(FileLayout layout, MetricsConfig config) {
        this.layout = layout;
        this.config = config;
        messageType = FileLayout.messageType(layout.schema);
    }

    /** A ParquetMetadata of Iceberg's copy of parquet-java. */
    Object footerOf(WrittenFile file) {
        InputStream thrift = new ByteArrayInputStream(file.unabridgedFooter);
        Object parsed = PrivateMethod.invoke(parse, null, thrift, Integer.MAX_VALUE);
        return PrivateMethod.invoke(convert, converter, parsed);
    }

    List<Long> splitOffsets(Object footer) {
        return PrivateMethod.invoke(splitOffsets, null, footer);
    }

    Metrics metrics(WrittenFile file, Object footer) {
        Stream.Builder<FieldMetrics<?>> floats = Stream.builder();
        for (int leaf = 0; leaf < layout.leaves.size(); leaf++) {
            NestedField field = layout.leaves.get(leaf);
            Type.TypeID type = field.type().typeId();
            if (type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE) {
                floats.add(
                        new FieldMetrics<>(
                                field.fieldId(),
                                file.rows - file.absentCounts[leaf],
                                file.nullCounts[leaf] - file.absentCounts[leaf],
                                file.nanCounts[leaf],
                                bound(file.floatMinima[leaf], type),
                                bound(file.floatMaxima[leaf], type),
                                field.type()));
            }
        }
        return PrivateMethod.invoke(
                metrics, null, layout.schema, messageType, config, footer, floats.build());
    }

    private static Object bound(double value, Type.TypeID type) {
        if (Double.isNaN(value)) {
            return null;
        }
        return type == Type.TypeID.FLOAT ? (Object) (float) value : (Object) value;
    }
}
