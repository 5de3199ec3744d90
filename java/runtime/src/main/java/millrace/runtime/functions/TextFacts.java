package millrace.runtime.functions;

/** What kernels ask this JVM about characters. */
final class TextFacts {
    private TextFacts() {}

    static byte[] answer(String topic, String subject) {
        throw new IllegalArgumentException("No such topic: " + topic);
    }
}
