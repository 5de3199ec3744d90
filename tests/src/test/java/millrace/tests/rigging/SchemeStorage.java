package millrace.tests.rigging;

import java.net.URI;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** The local file system under a scheme of its own. */
public abstract class SchemeStorage implements FileSystemFactory {
    private final String scheme;

    protected SchemeStorage(String scheme) {
        this.scheme = scheme;
    }

    @Override
    public String getScheme() {
        return scheme;
    }

    /** What a subclass creates, and changes. */
    protected class Local extends LocalFileSystem {
        protected Local() {}

        @Override
        public URI getUri() {
            return URI.create(scheme + ":///");
        }
    }
}
