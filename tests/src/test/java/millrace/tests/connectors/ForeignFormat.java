package millrace.tests.connectors;

import org.apache.flink.formats.json.JsonFormatFactory;

/** The 'foreign' format: JSON under a name for which Millrace has no codec. */
public final class ForeignFormat extends JsonFormatFactory {
    @Override
    public String factoryIdentifier() {
        return "foreign";
    }
}
