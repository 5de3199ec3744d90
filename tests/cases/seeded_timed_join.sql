-- Interval and temporal joins over seeded rows. Keys may be NULL. No row is late, as the inputs race.

CREATE TABLE asks (id INT, k INT, v INT, price DECIMAL(38, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '0.500' SECOND)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '41', 'distinct' = 'k:25,v:10', 'disorder-millis' = '400',
  'rows-per-watermark' = '50');

CREATE TABLE fills (id INT, k INT, name STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '0.500' SECOND)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '42', 'distinct' = 'k:25,v:10', 'disorder-millis' = '400',
  'rows-per-watermark' = '130');

CREATE TEMPORARY VIEW last_fill AS
SELECT k, name, v, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM fills) WHERE rn = 1;

-- query: interval_inner
SELECT a.*, f.id, f.name FROM asks a JOIN fills f
ON a.k = f.k AND f.ts BETWEEN a.ts - INTERVAL '0.300' SECOND AND a.ts + INTERVAL '1' SECOND;

-- query: interval_left_with_a_condition
SELECT a.id, a.price, f.id FROM asks a LEFT JOIN fills f
ON a.k = f.k AND a.v < f.v AND f.ts BETWEEN a.ts AND a.ts + INTERVAL '0.600' SECOND;

-- query: interval_right_in_the_past
SELECT a.id, f.id, f.name FROM asks a RIGHT JOIN fills f
ON a.k = f.k AND f.ts BETWEEN a.ts - INTERVAL '2' SECOND AND a.ts - INTERVAL '1.700' SECOND;

-- query: interval_full_with_null_safe_keys
SELECT a.id, f.id FROM asks a FULL JOIN fills f
ON a.k IS NOT DISTINCT FROM f.k AND a.v <> f.v AND f.ts > a.ts - INTERVAL '0.200' SECOND AND f.ts < a.ts + INTERVAL '0.200' SECOND;

-- query: interval_without_a_key
SELECT a.id, f.id FROM asks a JOIN fills f ON a.v > f.v + 5 AND f.ts BETWEEN a.ts - INTERVAL '0.050' SECOND AND a.ts;

-- The join holds its watermark back, or the window would drop rows.
-- query: interval_into_a_window
WITH joined AS (
  SELECT a.k, a.ts, f.v FROM asks a JOIN fills f ON a.k = f.k AND f.ts BETWEEN a.ts AND a.ts + INTERVAL '3' SECOND)
SELECT k, window_end, COUNT(*), SUM(v) FROM TABLE(TUMBLE(TABLE joined, DESCRIPTOR(ts), INTERVAL '1' SECOND))
GROUP BY k, window_start, window_end;

-- query: temporal_left_with_a_condition
SELECT a.id, a.price, f.name, f.v FROM asks a LEFT JOIN last_fill FOR SYSTEM_TIME AS OF a.ts f ON a.k = f.k AND a.v <= f.v;

SET 'table.exec.state.ttl' = '1 h';
SET 'table.exec.interval-join.min-cleanup-interval' = '2 s';

-- query: temporal_inner_under_a_ttl
SELECT a.id, f.name, f.ts FROM asks a JOIN last_fill FOR SYSTEM_TIME AS OF a.ts f ON a.k = f.k;

-- query: interval_full_with_a_late_clean_up
SELECT a.id, f.id FROM asks a FULL JOIN fills f ON a.k = f.k AND f.ts BETWEEN a.ts - INTERVAL '0.100' SECOND AND a.ts;
