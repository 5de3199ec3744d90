package millrace.cli.bench;

import java.util.concurrent.Executor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.runtime.highavailability.HighAvailabilityServices;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;

/** An embedded cluster that TaskManagers of other processes on this host can join. */
final class JoinableCluster extends MiniCluster {
    private final Configuration address = new Configuration();
    private RpcSystem rpc;

    JoinableCluster(MiniClusterConfiguration settings) {
        super(settings);
        address.addAll(settings.getConfiguration());
        address.set(JobManagerOptions.ADDRESS, "localhost");
    }

    /** The settings of a TaskManager that joins it. Requires that it has started. */
    Configuration invitation() {
        return new Configuration(address);
    }

    /** Flink's own remote mode would open the metrics' port on every interface. */
    @Override
    protected RpcService createLocalRpcService(Configuration config, RpcSystem system)
            throws Exception {
        rpc = system;
        RpcService service = createRemoteRpcService(config, "localhost", 0, system);
        address.set(JobManagerOptions.PORT, service.getPort());
        return service;
    }

    /** It leads as a standalone JobManager does, which is found by its address. */
    @Override
    protected HighAvailabilityServices createHighAvailabilityServices(
            Configuration config, Executor executor) throws Exception {
        return HighAvailabilityServicesUtils.createHighAvailabilityServices(
                address,
                executor,
                AddressResolution.NO_ADDRESS_RESOLUTION,
                rpc,
                fatal -> closeAsync());
    }
}
