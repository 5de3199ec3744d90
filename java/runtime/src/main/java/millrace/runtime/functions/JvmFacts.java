package millrace.runtime.functions;

/** Answers Host::AskJvm. A topic starts with the folder of the kernels that ask about it. */
public final class JvmFacts {
    private JvmFacts() {}

    public static byte[] answer(String topic, String subject) {
        if (topic.startsWith("pattern/")) {
            return PatternFacts.answer(topic, subject);
        }
        return topic.startsWith("time/")
                ? TimeFacts.answer(topic, subject)
                : TextFacts.answer(topic, subject);
    }
}
