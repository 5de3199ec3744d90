package millrace.kafka;

import millrace.formats.Codec;
import millrace.formats.MessageBuffer;
import millrace.formats.MessageDecoder;
import org.apache.flink.api.common.serialization.DeserializationSchema;

/**
 * The keys or the values of some records, and the stretch of them that is decoded. It lasts while
 * the other part of the records stops and starts, so each message is decoded once.
 */
final class MessageWindow implements AutoCloseable {
    final MessageDecoder decoder;
    final MessageBuffer messages;

    private int first;
    private int end;
    private boolean endsUnsure;

    MessageWindow(Codec codec, String demand, int capacity) {
        decoder = new MessageDecoder(codec, demand, capacity);
        try {
            messages = new MessageBuffer(capacity);
        } catch (RuntimeException | Error e) {
            decoder.close();
            throw e;
        }
    }

    /** The position of the message with which the decoder's last result starts. */
    int first() {
        return first;
    }

    /** Afterwards the message is decoded, or one for Flink. Requires: it never moves back. */
    void moveTo(int position) {
        if (position >= end && !isUnsure(position)) {
            decoder.decode(messages, position, messages.size());
            first = position;
            end = position + decoder.consumed();
            endsUnsure = decoder.isUnsure();
        }
    }

    /** Flink's schema has read the message. A decoder whose rows are in use is left alone. */
    void learn(int position, DeserializationSchema<?> schema, byte[] message) throws Exception {
        if (isUnsure(position)) {
            decoder.learn(schema, message);
        }
    }

    private boolean isUnsure(int position) {
        return position == end && endsUnsure;
    }

    void clear() {
        messages.clear();
        end = 0;
        endsUnsure = false;
    }

    @Override
    public void close() {
        decoder.close();
        messages.close();
    }
}
