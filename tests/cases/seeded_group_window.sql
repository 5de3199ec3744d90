-- GROUP BY TUMBLE and HOP over seeded rows, also with early and late results.

SET 'parallelism.default' = '1';

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';

-- Many rows are late for some window.
CREATE TABLE events (id INT, k INT, name STRING, v INT, x DOUBLE, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '71', 'distinct' = 'k:30,name:8,v:12,x:500',
  'disorder-millis' = '7000', 'rows-per-watermark' = '100');

-- None is.
CREATE TABLE punctual (id INT, k INT, name STRING, v INT, x DOUBLE, ts TIMESTAMP_LTZ(3),
  WATERMARK FOR ts AS ts - INTERVAL '3' SECOND)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '72', 'distinct' = 'k:30,name:8,v:12,x:500',
  'disorder-millis' = '2500', 'rows-per-watermark' = '60');

CREATE TABLE corrections (id INT, k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' DAY)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '73', 'distinct' = 'k:60,v:12',
  'retractions' = 'true', 'rows-per-watermark' = '60');

SET 'table.local-time-zone' = 'GMT+05:45';

-- query: hop_over_panes
SELECT k, HOP_START(ts, INTERVAL '4' SECOND, INTERVAL '7' SECOND), HOP_ROWTIME(ts, INTERVAL '4' SECOND, INTERVAL '7' SECOND),
  SUM(x / 7), MIN(name), COUNT(DISTINCT v)
FROM punctual GROUP BY k, HOP(ts, INTERVAL '4' SECOND, INTERVAL '7' SECOND);

-- query: hop_with_gaps_and_late_rows
-- no-restore: a group window forgets its watermark, so fewer rows are late
SELECT k, HOP_END(ts, INTERVAL '3' SECOND, INTERVAL '2' SECOND), COUNT(*), SUM(v)
FROM events GROUP BY k, HOP(ts, INTERVAL '3' SECOND, INTERVAL '2' SECOND);

-- query: hop_in_the_jvm
-- jvm: weighted_avg
SELECT k, HOP_END(ts, INTERVAL '2' SECOND, INTERVAL '4' SECOND), LISTAGG(name), COUNT(DISTINCT v), weighted_avg(CAST(v AS BIGINT), 1)
FROM punctual GROUP BY k, HOP(ts, INTERVAL '2' SECOND, INTERVAL '4' SECOND);

-- Half of the rows lie before 1970, where Flink sets a second timer.
CREATE TABLE ancient (id INT, k DECIMAL(30, 2), v INT, rt AS TO_TIMESTAMP_LTZ((id - 500) * 10, 3),
  WATERMARK FOR rt AS rt - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '1000', 'seed' = '74', 'distinct' = 'k:30,v:12', 'rows-per-watermark' = '30');

SET 'table.local-time-zone' = 'UTC';

-- query: sessions_and_hops_around_the_epoch
SELECT k, HOP_END(rt, INTERVAL '1' SECOND, INTERVAL '2' SECOND), COUNT(*), MAX(n) FROM (
  SELECT k, SESSION_ROWTIME(rt, INTERVAL '0.300' SECOND) AS rt, SUM(v) AS n
  FROM ancient GROUP BY k, SESSION(rt, INTERVAL '0.300' SECOND))
GROUP BY k, HOP(rt, INTERVAL '1' SECOND, INTERVAL '2' SECOND);

SET 'table.exec.emit.early-fire.enabled' = 'true';
SET 'table.exec.emit.early-fire.delay' = '0 ms';

-- query: early_results_of_updates compare=changelog
SELECT k, TUMBLE_END(ts, INTERVAL '2' SECOND), MAX(v), COUNT(DISTINCT v)
FROM corrections GROUP BY k, TUMBLE(ts, INTERVAL '2' SECOND);

-- query: early_results_in_the_jvm compare=changelog
-- jvm: weighted_avg
SELECT k, TUMBLE_ROWTIME(ts, INTERVAL '3' SECOND), LISTAGG(DISTINCT name), MAX(x), weighted_avg(CAST(v AS BIGINT), 1)
FROM punctual GROUP BY k, TUMBLE(ts, INTERVAL '3' SECOND);

SET 'table.exec.emit.late-fire.enabled' = 'true';
SET 'table.exec.emit.late-fire.delay' = '0 ms';
SET 'table.exec.emit.allow-lateness' = '2 s';

-- query: early_and_late_results_of_hop compare=changelog
-- no-restore: a group window forgets its watermark, so fewer rows are late
SELECT k, HOP_START(ts, INTERVAL '1' SECOND, INTERVAL '3' SECOND), MAX(v), COUNT(DISTINCT name)
FROM events GROUP BY k, HOP(ts, INTERVAL '1' SECOND, INTERVAL '3' SECOND);

-- No period ends within a test, but its timers and states are saved and restored.
SET 'table.exec.emit.early-fire.delay' = '1 h';
SET 'table.exec.emit.late-fire.delay' = '2 h';
SET 'table.exec.emit.allow-lateness' = '3 h';

-- query: periodic_triggers
SELECT k, TUMBLE_START(ts, INTERVAL '2' SECOND), COUNT(*), SUM(v)
FROM punctual GROUP BY k, TUMBLE(ts, INTERVAL '2' SECOND);
