package millrace.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import millrace.cli.Script;
import millrace.cli.ScriptTables;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.junit.jupiter.api.Test;

class InputsTest {
    private final ScriptTables script = new ScriptTables(Map.of());

    @Test
    void aTopicIsReadBetweenFixedPlacesAndNothingIsCommitted() {
        assertThat(
                        bounded(
                                "'connector' = 'kafka', 'scan.bounded.mode' = 'latest-offset',"
                                        + " 'properties.enable.auto.commit' = 'true'"))
                .containsEntry("scan.startup.mode", "earliest-offset")
                .containsEntry("scan.bounded.mode", "timestamp")
                .containsEntry("scan.bounded.timestamp-millis", "42")
                .containsEntry("properties.enable.auto.commit", "false");
    }

    @Test
    void fixedPlacesOfTheUsersStay() {
        assertThat(
                        bounded(
                                "'connector' = 'kafka', 'scan.startup.mode' = 'timestamp',"
                                        + " 'scan.bounded.mode' = 'specific-offsets'"))
                .containsEntry("scan.startup.mode", "timestamp")
                .containsEntry("scan.bounded.mode", "specific-offsets");
    }

    @Test
    void aFolderIsNotMonitored() {
        assertThat(bounded("'connector' = 'filesystem', 'source.monitor-interval' = '1s'"))
                .containsOnlyKeys("connector");
    }

    private Map<String, String> bounded(String options) {
        Script.Statement ddl = Script.split("CREATE TABLE t (k INT) WITH (" + options + ")").get(0);
        return Inputs.bounded((CreateTableOperation) script.parse(ddl), 42)
                .getCatalogTable()
                .getOptions();
    }
}
