package millrace.paimon;

import java.io.Serializable;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Paimon's own factory, whose operators a hook sees before they start. It is no adapter, since
 * Flink sends a factory's class apart from the factory.
 */
public class HookedFactory<O> extends AbstractStreamOperatorFactory<O>
        implements OneInputStreamOperatorFactory<Object, O> {
    private static final long serialVersionUID = 1L;

    /** Runs on the task's thread. */
    public interface Hook extends Serializable {
        void attach(StreamOperator<?> operator);
    }

    final StreamOperatorFactory<O> stock;
    private final Hook hook;

    private HookedFactory(StreamOperatorFactory<O> stock, Hook hook) {
        this.stock = stock;
        this.hook = hook;
        chainingStrategy = stock.getChainingStrategy();
    }

    public static <O> HookedFactory<O> of(StreamOperatorFactory<O> stock, Hook hook) {
        return stock instanceof CoordinatedOperatorFactory
                ? new Coordinated<>(stock, hook)
                : new HookedFactory<>(stock, hook);
    }

    @Override
    public <T extends StreamOperator<O>> T createStreamOperator(
            StreamOperatorParameters<O> parameters) {
        T operator = stock.createStreamOperator(parameters);
        hook.attach(operator);
        return operator;
    }

    @Override
    @SuppressWarnings("rawtypes") // As Flink declares it.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
        return stock.getStreamOperatorClass(loader);
    }

    private static final class Coordinated<O> extends HookedFactory<O>
            implements CoordinatedOperatorFactory<O> {
        private static final long serialVersionUID = 1L;

        Coordinated(StreamOperatorFactory<O> stock, Hook hook) {
            super(stock, hook);
        }

        @Override
        public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
            return ((CoordinatedOperatorFactory<O>) stock).getCoordinatorProvider(name, id);
        }
    }
}
