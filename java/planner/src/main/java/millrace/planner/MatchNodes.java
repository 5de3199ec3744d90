package millrace.planner;

/** MATCH_RECOGNIZE. */
final class MatchNodes implements NodeFamily {}
