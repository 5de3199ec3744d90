package millrace.files;

import java.io.Serializable;
import millrace.runtime.PrivateField;

/** Which of a sink's columns choose a row's folder, and which go into its file. */
final class SinkColumns implements Serializable {
    private static final long serialVersionUID = 1L;

    final int[] partitionFields;
    final int[] fileFields;

    /** Of Flink's RowDataPartitionComputer. */
    SinkColumns(Object computer) {
        partitionFields = PrivateField.read(computer, "partitionIndexes", int[].class);
        fileFields = PrivateField.read(computer, "nonPartitionIndexes", int[].class);
    }
}
