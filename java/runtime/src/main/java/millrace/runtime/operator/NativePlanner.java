package millrace.runtime.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The planner's questions to C++. Requires: the native library is loaded. */
public final class NativePlanner {
    private NativePlanner() {}

    /** Whether and how a node runs natively. plan/plan_report.h describes the answer. */
    public static String plan(String nodeJson) {
        return new String(plan(nodeJson.getBytes(UTF_8)), UTF_8);
    }

    /** The demand that covers both. */
    public static String joinDemands(String first, String second) {
        return new String(joinDemands(first.getBytes(UTF_8), second.getBytes(UTF_8)), UTF_8);
    }

    private static native byte[] plan(byte[] node);

    private static native byte[] joinDemands(byte[] first, byte[] second);
}
