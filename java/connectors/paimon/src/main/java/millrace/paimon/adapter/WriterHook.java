package millrace.paimon.adapter;

import millrace.paimon.HookedFactory;
import millrace.runtime.NativeLibrary;
import millrace.runtime.connector.Portable;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.flink.sink.StoreSinkWrite;

/** Makes Paimon's writing operator wrap the write that it creates in a {@link NativeWrite}. */
final class WriterHook implements HookedFactory.Hook, Portable {
    private static final long serialVersionUID = 1L;

    /** Of the parcels that the operator gets; null if it gets Paimon's rows. */
    private final RowType type;

    private final String buildId = NativeLibrary.buildId();

    WriterHook(RowType type) {
        this.type = type;
    }

    @Override
    public void attach(StreamOperator<?> operator) {
        NativeLibrary.require(buildId);
        AbstractStreamOperator<?> host = (AbstractStreamOperator<?>) operator;
        WriterMembers members = new WriterMembers();
        StoreSinkWrite.Provider stock = (StoreSinkWrite.Provider) members.provider.get(host);
        StoreSinkWrite.Provider wrapping =
                (table, user, state, io, buffers, metrics) -> {
                    NativeFormat format = new NativeFormat(table.coreOptions(), memoryOf(host));
                    try {
                        FormatInstaller installer = new FormatInstaller(members, buffers, format);
                        StoreSinkWrite write =
                                stock.provide(table, user, state, io, installer, metrics);
                        BatchRouter router =
                                type == null
                                        ? null
                                        : new BatchRouter(write, format, members, table, type);
                        return new NativeWrite(write, format, router, host.getMetricGroup());
                    } catch (RuntimeException e) {
                        IOUtils.closeQuietly(format);
                        throw e;
                    }
                };
        members.provider.set(host, wrapping);
    }

    private static TaskMemory memoryOf(AbstractStreamOperator<?> host) {
        try {
            return new TaskMemory(host);
        } catch (Exception e) {
            throw new FlinkRuntimeException(e);
        }
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
