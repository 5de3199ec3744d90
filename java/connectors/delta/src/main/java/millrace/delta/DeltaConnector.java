package millrace.delta;

import java.util.Optional;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetScan;
import millrace.delta.sink.DeltaSink;
import millrace.delta.source.DeltaSource;
import millrace.delta.source.NativeDeltaSource;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeConnector;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;

/** Has the tables of 'delta-kernel' read and write batches. Their state stays as it is. */
public final class DeltaConnector implements NativeConnector {
    @Override
    public Claim<NativeSource> claimSource(TableBoundary table) {
        if (!(table.table() instanceof DeltaTableSource)) {
            return Claim.notMine();
        }
        Optional<String> refusal = ParquetScan.refusal(table.rowType(), Conventions.DELTA);
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        SourceTransformation<?, ?, ?> scan = (SourceTransformation<?, ?, ?>) table.transformation();
        DeltaSource byRows = (DeltaSource) scan.getSource();
        PrivateField source = TransformationFields.source();
        return Claim.of(
                NativeSource.reusingRows(
                        spec -> source.set(scan, new NativeDeltaSource(byRows, spec))));
    }

    @Override
    public Claim<NativeSink> claimSink(TableBoundary table) {
        if (!(table.table() instanceof DeltaTableSink)) {
            return Claim.notMine();
        }
        DeltaSink sink = (DeltaSink) ((SinkTransformation<?, ?>) table.transformation()).getSink();
        String refusal = ((DeltaTableSink) table.table()).nativeRefusal;
        return refusal == null ? Claim.of(sink::encodeNatively) : Claim.declined(refusal);
    }
}
