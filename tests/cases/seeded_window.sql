-- TUMBLE and HOP over a minute of seeded rows, in one and two phases.

-- A watermark follows every 100th row, and rows run up to 4 seconds behind: many are late for some window.
CREATE TABLE events (id INT, k INT, name STRING, v INT, price DECIMAL(10, 2), flag BOOLEAN, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '6000', 'seed' = '41', 'distinct' = 'k:80,name:30,v:200,price:2000',
  'disorder-millis' = '4000', 'rows-per-watermark' = '100');

-- No row is late, and an operator makes the watermarks.
CREATE TABLE punctual (id INT, k INT, v INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '6000', 'seed' = '42', 'distinct' = 'k:80,v:200',
  'disorder-millis' = '900', 'rows-per-watermark' = '0');

SET 'table.local-time-zone' = 'GMT+05:45';

SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';
SET 'parallelism.default' = '1';

-- query: one_phase_tumble
SELECT k, window_start, window_end, COUNT(*), SUM(v), AVG(price), MIN(name), MAX(v)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_hop
SELECT k, window_start, window_end, COUNT(v), SUM(price), AVG(v), MAX(name)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '6' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_hop_with_offset_and_filter
-- no-restore: Flink flushes its row buffer by windows without the offset, and also at a checkpoint
SELECT k, window_end, MIN(name), MAX(v) FILTER (WHERE flag), COUNT(*) FILTER (WHERE flag)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '3' SECOND, INTERVAL '9' SECOND, INTERVAL '1' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_tumble_without_a_key
SELECT window_start, window_time, COUNT(*), SUM(k)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND))
GROUP BY window_start, window_end, window_time;

-- query: one_phase_tumble_with_distinct
SELECT k, window_end, COUNT(DISTINCT name), COUNT(DISTINCT v) FILTER (WHERE flag)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND))
GROUP BY k, window_start, window_end;

SET 'parallelism.default' = '2';

-- query: one_phase_parallel_hop_in_local_time
SELECT k, window_start, COUNT(*), SUM(v)
FROM TABLE(HOP(TABLE punctual, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY k, window_start, window_end;

-- query: one_phase_parallel_windows_of_windows
SELECT window_end, COUNT(*), MAX(n) FROM TABLE(TUMBLE(
  (SELECT k, window_time AS ts, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND))
    GROUP BY k, window_start, window_end, window_time),
  DESCRIPTOR(ts), INTERVAL '10' SECOND))
GROUP BY window_start, window_end;

SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';
SET 'parallelism.default' = '1';

-- query: two_phase_tumble
SELECT k, window_start, window_end, COUNT(*), SUM(v), AVG(price), MIN(name), MAX(v)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_hop
SELECT k, window_start, window_end, COUNT(v), SUM(price), AVG(v), MAX(name)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '6' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_hop_with_offset_and_filter
-- no-restore: Flink flushes its row buffer by windows without the offset, and also at a checkpoint
SELECT k, window_end, MIN(name), MAX(v) FILTER (WHERE flag), COUNT(*) FILTER (WHERE flag)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '3' SECOND, INTERVAL '9' SECOND, INTERVAL '1' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_tumble_without_a_key
SELECT window_start, window_time, COUNT(*), SUM(k)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND))
GROUP BY window_start, window_end, window_time;

-- query: two_phase_tumble_with_distinct
SELECT k, window_end, COUNT(DISTINCT name), COUNT(DISTINCT v) FILTER (WHERE flag)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND))
GROUP BY k, window_start, window_end;

SET 'parallelism.default' = '2';

-- query: two_phase_parallel_hop_in_local_time
SELECT k, window_start, COUNT(*), SUM(v)
FROM TABLE(HOP(TABLE punctual, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY k, window_start, window_end;

-- query: two_phase_parallel_windows_of_windows
SELECT window_end, COUNT(*), MAX(n) FROM TABLE(TUMBLE(
  (SELECT k, window_time AS ts, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND))
    GROUP BY k, window_start, window_end, window_time),
  DESCRIPTOR(ts), INTERVAL '10' SECOND))
GROUP BY window_start, window_end;
