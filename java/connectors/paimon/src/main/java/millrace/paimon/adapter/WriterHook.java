package millrace.paimon.adapter;

import millrace.columnar.WriteSpec;
import millrace.paimon.HookedFactory;
import millrace.runtime.NativeLibrary;
import millrace.runtime.connector.Portable;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.flink.sink.StoreSinkWrite;
import org.apache.paimon.flink.sink.StoreSinkWriteImpl;

/** Makes Paimon's writing operator wrap the write that it creates in a {@link BatchSinkWrite}. */
final class WriterHook implements HookedFactory.Hook, Portable {
    private static final long serialVersionUID = 1L;

    private final RowType type;
    private final WriteSpec files;
    private final String buildId = NativeLibrary.buildId();

    WriterHook(RowType type, WriteSpec files) {
        this.type = type;
        this.files = files;
    }

    @Override
    public void attach(StreamOperator<?> operator) {
        NativeLibrary.require(buildId);
        WriterMembers members = new WriterMembers();
        StoreSinkWrite.Provider stock = (StoreSinkWrite.Provider) members.provider.get(operator);
        StoreSinkWrite.Provider wrapping =
                (table, user, state, io, memory, metrics) -> {
                    StoreSinkWriteImpl write =
                            (StoreSinkWriteImpl)
                                    stock.provide(table, user, state, io, memory, metrics);
                    return new BatchSinkWrite(
                            (AbstractStreamOperator<?>) operator,
                            write,
                            members,
                            new NativeFormat(table, files),
                            new BatchRouter(write, members, table, type));
                };
        members.provider.set(operator, wrapping);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
