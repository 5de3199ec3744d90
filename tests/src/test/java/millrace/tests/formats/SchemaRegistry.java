package millrace.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** A server on this machine that speaks the REST protocol of Confluent's registry. */
public interface SchemaRegistry extends AutoCloseable {
    ObjectMapper JSON = new ObjectMapper();
    HttpClient CLIENT = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    String url();

    /** Returns the schema's id. */
    default int register(String subject, String schema) throws Exception {
        byte[] body = JSON.writeValueAsBytes(Map.of("schema", schema));
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(url() + "/subjects/" + subject + "/versions"))
                        .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build();
        HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JSON.readTree(response.body()).get("id").asInt();
    }

    @Override
    void close();
}
