package millrace.runtime.connector;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import org.apache.flink.util.InstantiationUtil;

/**
 * An {@link AdapterLoader adapter} that Flink serializes as a part of a job. It travels in an
 * envelope, which opens below the loader that Flink reads it with. What it refers to is copied
 * along, adapters too, so an object outside does not keep its identity.
 */
public interface Portable extends Serializable {
    /**
     * Serialization does not look for methods in interfaces. So each class declares: {@code private
     * Object writeReplace() { return Portable.envelope(this); }}
     */
    static Object envelope(Portable adapter) {
        return Envelope.SEALING.get() != null ? adapter : new Envelope(adapter);
    }

    /** What stands for an adapter in a stream. */
    final class Envelope implements Serializable {
        private static final long serialVersionUID = 1L;
        private static final ThreadLocal<Boolean> SEALING = new ThreadLocal<>();

        private final transient Portable adapter;

        private byte[] content;

        private Envelope(Portable adapter) {
            this.adapter = adapter;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            SEALING.set(true);
            try (ObjectOutputStream inner = new ObjectOutputStream(bytes)) {
                inner.writeObject(adapter);
            } finally {
                SEALING.remove();
            }
            content = bytes.toByteArray();
            out.defaultWriteObject();
        }

        /** Flink makes the job's loader the context's while it deserializes. */
        private Object readResolve() throws ObjectStreamException {
            ClassLoader job = Thread.currentThread().getContextClassLoader();
            try {
                return InstantiationUtil.deserializeObject(content, AdapterLoader.below(job));
            } catch (IOException | ClassNotFoundException e) {
                InvalidObjectException failure =
                        new InvalidObjectException("A connector's adapter did not load: " + e);
                failure.initCause(e);
                throw failure;
            }
        }
    }
}
