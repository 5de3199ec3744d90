package millrace.cli.nexmark;

import org.apache.flink.table.functions.AggregateFunction;

/** A user's aggregate function. */
public final class WeightedAverage extends AggregateFunction<Long, WeightedAverage.Sums> {
    private static final long serialVersionUID = 1L;

    public static final class Sums {
        public long products;
        public long weights;
    }

    @Override
    public Sums createAccumulator() {
        return new Sums();
    }

    public void accumulate(Sums sums, Long value, Long weight) {
        sums.products += value * weight;
        sums.weights += weight;
    }

    @Override
    public Long getValue(Sums sums) {
        return sums.weights == 0 ? null : sums.products / sums.weights;
    }
}
