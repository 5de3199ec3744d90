package millrace.runtime.edge;

import java.io.Serializable;

/** Sends each row of a batch to the subtask that a sink's own partitioner would choose for it. */
public interface SinkExchange extends Serializable {
    /** Serves one sending task. */
    interface Router {
        /** Fills the start of {@code channels}, one for each row. */
        void route(BatchRef batch, int[] channels);
    }

    /** Not called if there is only one channel. */
    Router open(int channels, int maxParallelism);
}
