package millrace.tests.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** An application that knows nothing of Millrace: it executes the SQL file that it is given. */
public final class ScriptApplication {
    private ScriptApplication() {}

    public static void main(String[] arguments) throws Exception {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        for (String statement : Files.readString(Path.of(arguments[0])).split(";\n")) {
            if (statement.startsWith("EXPLAIN")) {
                tables.executeSql(statement).print();
            } else {
                tables.executeSql(statement).await();
            }
        }
    }
}
