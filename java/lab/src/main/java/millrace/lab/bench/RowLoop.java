package millrace.lab.bench;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;

/** Feeds rows to Flink's operator. */
interface RowLoop {
    /** So few that the loop is called often enough for C2 to compile it. */
    int ROWS_PER_CALL = 32;

    void feed(OneInputStreamOperator<RowData, RowData> operator, RowData[] rows, int from)
            throws Exception;

    /** Of a class of its own, whose call sees only one operator and so can be inlined. */
    static RowLoop create() throws Exception {
        try (InputStream code = RowLoop.class.getResourceAsStream("RowLoop$Template.class")) {
            Class<?> copy =
                    MethodHandles.lookup()
                            .defineHiddenClass(code.readAllBytes(), true)
                            .lookupClass();
            return (RowLoop) copy.getConstructor().newInstance();
        }
    }

    final class Template implements RowLoop {
        private final StreamRecord<RowData> record = new StreamRecord<>(null);

        @Override
        public void feed(
                OneInputStreamOperator<RowData, RowData> operator, RowData[] rows, int from)
                throws Exception {
            for (int i = from; i < from + ROWS_PER_CALL; i++) {
                operator.processElement(record.replace(rows[i]));
            }
        }
    }
}
