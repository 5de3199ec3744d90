package millrace.runtime.edge;

import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** How a type's values pass between RowData and a column. core/type.h has the columns' side. */
enum ValueForm {
    NONE(1),
    BOOLEAN(1),
    BYTE(1),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    COMPACT_DECIMAL(8),
    WIDE_DECIMAL(16),
    TIMESTAMP(8),
    STRING(16),
    BINARY(16),
    ARRAY(16),
    MAP(16),
    RAW(16),
    VARIANT(16),
    ROW(0);

    /** The bytes per row in the column's values. */
    final int width;

    ValueForm(int width) {
        this.width = width;
    }

    /** Requires: not a distinct type. */
    static ValueForm of(LogicalType type) {
        switch (type.getTypeRoot()) {
            case NULL:
            case SYMBOL:
            case DESCRIPTOR:
                return NONE;
            case BOOLEAN:
                return BOOLEAN;
            case TINYINT:
                return BYTE;
            case SMALLINT:
                return SHORT;
            case INTEGER:
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
            case INTERVAL_YEAR_MONTH:
                return INT;
            case BIGINT:
            case INTERVAL_DAY_TIME:
                return LONG;
            case FLOAT:
                return FLOAT;
            case DOUBLE:
                return DOUBLE;
            case DECIMAL:
                return DecimalData.isCompact(LogicalTypeChecks.getPrecision(type))
                        ? COMPACT_DECIMAL
                        : WIDE_DECIMAL;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TIMESTAMP;
            case CHAR:
            case VARCHAR:
                return STRING;
            case BINARY:
            case VARBINARY:
                return BINARY;
            case ARRAY:
                return ARRAY;
            case MAP:
            case MULTISET:
                return MAP;
            case RAW:
                return RAW;
            case VARIANT:
                return VARIANT;
            case ROW:
            case STRUCTURED_TYPE:
                return ROW;
            default:
                throw new UnsupportedOperationException("Flink has no values of type " + type);
        }
    }
}
