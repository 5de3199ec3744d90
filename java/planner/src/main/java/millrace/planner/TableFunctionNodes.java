package millrace.planner;

/** Table functions and lookups. */
final class TableFunctionNodes implements NodeFamily {}
