package millrace.planner;

/** The multi-way join. */
final class MultiJoinNodes implements NodeFamily {}
