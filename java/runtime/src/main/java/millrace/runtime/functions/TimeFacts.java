package millrace.runtime.functions;

/** What kernels ask this JVM about zones and calendars. */
final class TimeFacts {
    private TimeFacts() {}

    static byte[] answer(String topic, String subject) {
        throw new IllegalArgumentException("No such topic: " + topic);
    }
}
