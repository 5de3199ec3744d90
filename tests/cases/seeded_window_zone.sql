-- Windows in zones whose offset changes. Each table has a row a minute, for five hours on either side of two changes.

SET 'parallelism.default' = '1';
SET 'table.local-time-zone' = 'Europe/Berlin';

-- In 2824, long after the last change that the JVM lists.
CREATE TABLE berlin (id INT, k INT, v INT NOT NULL,
  rt AS TO_TIMESTAMP_LTZ(IF(id <= 600, 26957390400000, 26975498400000) + (id - MOD(ABS(v), 25)) * 60000, 3),
  WATERMARK FOR rt AS rt - INTERVAL '10' MINUTE)
WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '51', 'distinct' = 'k:9,v:200', 'rows-per-watermark' = '7');

-- query: two_phase_hop
SELECT k, window_start, window_end, window_time, COUNT(*), SUM(v)
FROM TABLE(HOP(TABLE berlin, DESCRIPTOR(rt), INTERVAL '20' MINUTE, INTERVAL '2' HOUR))
GROUP BY k, window_start, window_end, window_time;

-- query: top_n_of_hopping_rows
SELECT id, window_start, window_time, rn FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY v DESC, id) AS rn
  FROM TABLE(HOP(TABLE berlin, DESCRIPTOR(rt), INTERVAL '15' MINUTE, INTERVAL '45' MINUTE))) WHERE rn <= 2;

SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';
SET 'table.local-time-zone' = 'Australia/Adelaide';

-- These changes come at half past the hour of UTC, so the timers of the skipped hour are out of order.
CREATE TABLE adelaide (id INT, k INT, v INT NOT NULL,
  rt AS TO_TIMESTAMP_LTZ(IF(id <= 600, 1712403000000, 1728091800000) + (id - MOD(ABS(v), 25)) * 60000, 3),
  WATERMARK FOR rt AS rt - INTERVAL '10' MINUTE)
WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '52', 'distinct' = 'k:9,v:200', 'rows-per-watermark' = '7');

-- query: one_phase_cumulate_off_the_hour
SELECT k, window_start, window_end, window_time, COUNT(*), MAX(v)
FROM TABLE(CUMULATE(TABLE adelaide, DESCRIPTOR(rt), INTERVAL '20' MINUTE, INTERVAL '4' HOUR))
GROUP BY k, window_start, window_end, window_time;

SET 'table.local-time-zone' = 'Asia/Shanghai';

-- The zone has given up daylight saving, so Flink takes no care of these changes.
CREATE TABLE shanghai (id INT, k INT, v INT NOT NULL,
  rt AS TO_TIMESTAMP_LTZ(IF(id <= 600, 671547600000, 684813600000) + (id - MOD(ABS(v), 25)) * 60000, 3),
  WATERMARK FOR rt AS rt - INTERVAL '10' MINUTE)
WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '53', 'distinct' = 'k:9,v:200', 'rows-per-watermark' = '7');

-- query: one_phase_tumble_in_a_former_summer
SELECT k, window_start, window_time, COUNT(*), SUM(v)
FROM TABLE(TUMBLE(TABLE shanghai, DESCRIPTOR(rt), INTERVAL '30' MINUTE))
GROUP BY k, window_start, window_end, window_time;
