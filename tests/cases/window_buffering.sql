-- What shows of the buffers in Flink's window aggregates: which rows reach a window whose end is off
-- the grid of its size, and the order in which floats are added.
CREATE TABLE ticks (k STRING, v INT, d DOUBLE, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"k": "a", "v": 1, "d": 1.0, "ts": "1970-01-01 00:00:04"}
{"k": "a", "v": 2, "d": 1e16, "ts": "1970-01-01 00:00:06"}
{"k": "b", "v": 4, "d": 0.1, "ts": "1970-01-01 00:00:11"}
{"k": "a", "v": 8, "d": -1e16, "ts": "1970-01-01 00:00:08"}
{"k": "a", "v": 16, "d": 1.0, "ts": "1970-01-01 00:00:14"}
{"k": "b", "v": 32, "d": 0.2, "ts": "1970-01-01 00:00:12"}
{"k": "a", "v": 64, "d": 1e16, "ts": "1970-01-01 00:00:17"}
{"k": "a", "v": 128, "d": 1.0, "ts": "1970-01-01 00:00:09"}
{"k": "b", "v": 256, "d": 0.3, "ts": "1970-01-01 00:00:21"}
{"k": "a", "v": 512, "d": -1e16, "ts": "1970-01-01 00:00:16"}
{"k": "a", "v": 1024, "d": 1.0, "ts": "1970-01-01 00:00:22"}
{"k": "b", "v": 2048, "d": 0.7, "ts": "1970-01-01 00:00:35"}
{"k": "a", "v": 4096, "d": 1.0, "ts": "1970-01-01 00:00:29"}
{"k": "a", "v": 8192, "d": null, "ts": "1970-01-01 00:00:41"}
');
SET 'table.local-time-zone' = 'GMT+05:30';
CREATE TABLE zoned (v INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"v": 1, "ts": "2024-01-01 00:10:00Z"}
{"v": 2, "ts": "2024-01-01 00:40:00Z"}
{"v": 4, "ts": "2024-01-01 01:10:00Z"}
{"v": 8, "ts": "2024-01-01 01:20:00Z"}
{"v": 16, "ts": "2024-01-01 02:40:00Z"}
{"v": 32, "ts": "2024-01-01 02:20:00Z"}
{"v": 64, "ts": "2024-01-01 02:45:00Z"}
');

-- query: two_phase_tumble_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '3' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_hop_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND, INTERVAL '-2' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_cumulate_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(CUMULATE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '20' SECOND, INTERVAL '2' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_hop_float_order
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_cumulate_float_order
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(CUMULATE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '30' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_half_hour_zone
-- no-restore: a checkpoint flushes the buffers
SELECT window_start, window_end, window_time, SUM(v)
FROM TABLE(TUMBLE(TABLE zoned, DESCRIPTOR(ts), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, window_time;

SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: one_phase_tumble_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '3' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_hop_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND, INTERVAL '-2' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_cumulate_with_offset
-- no-restore: a checkpoint flushes the buffers
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(CUMULATE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '20' SECOND, INTERVAL '2' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_hop_float_order
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_cumulate_float_order
SELECT k, window_start, window_end, SUM(v), SUM(d), AVG(d)
FROM TABLE(CUMULATE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '30' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_half_hour_zone
-- no-restore: a checkpoint flushes the buffers
SELECT window_start, window_end, window_time, SUM(v)
FROM TABLE(TUMBLE(TABLE zoned, DESCRIPTOR(ts), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, window_time;

-- The outer aggregate reads its windows off the rows.
CREATE TEMPORARY VIEW per_key AS
SELECT k, window_start, window_end, SUM(d) AS total
FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_attached_windows
SELECT window_start, window_end, MAX(total), COUNT(DISTINCT k) FROM per_key GROUP BY window_start, window_end;

SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';

-- query: two_phase_attached_windows
-- no-restore: a checkpoint flushes the buffers
SELECT window_start, window_end, MAX(total), COUNT(k) FROM per_key GROUP BY window_start, window_end;
