-- SESSION windows over seeded rows that come out of order, so that many sessions merge.

SET 'parallelism.default' = '1';

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';

-- Some rows are late.
CREATE TABLE events (id INT, k INT, name STRING, v INT, x DOUBLE, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'generated', 'count' = '4000', 'seed' = '61', 'distinct' = 'k:20,name:8,v:12,x:500',
  'disorder-millis' = '4000', 'rows-per-watermark' = '100');

-- None is.
CREATE TABLE punctual (id INT, k INT, name STRING, v INT, ts TIMESTAMP_LTZ(3),
  WATERMARK FOR ts AS ts - INTERVAL '3' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '62', 'distinct' = 'k:20,name:8,v:12',
  'disorder-millis' = '2500', 'rows-per-watermark' = '60');

CREATE TABLE corrections (id INT, k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' DAY)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '63', 'distinct' = 'k:20,v:12',
  'disorder-millis' = '2500', 'retractions' = 'true', 'rows-per-watermark' = '60');

SET 'table.local-time-zone' = 'GMT+05:45';

-- query: late_rows_and_sums_of_floats
SELECT k, window_start, window_end, COUNT(*), SUM(x / 7), MAX(name), COUNT(DISTINCT v)
FROM TABLE(SESSION(TABLE events PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.400' SECOND))
GROUP BY k, window_start, window_end;

-- query: merge_order_shows_in_the_jvm
-- jvm: weighted_avg
SELECT k, window_time, LISTAGG(name), COUNT(DISTINCT v), weighted_avg(CAST(v AS BIGINT), 1)
FROM TABLE(SESSION(TABLE punctual PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.400' SECOND))
GROUP BY k, window_start, window_end, window_time;

-- query: updates
SELECT k, window_start, window_end, SUM(v), MIN(v), COUNT(DISTINCT v)
FROM TABLE(SESSION(TABLE corrections PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.300' SECOND))
GROUP BY k, window_start, window_end;

-- query: rows_of_updates compare=bag
SELECT id, k, v, ts, window_start, window_end
FROM TABLE(SESSION(TABLE corrections PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.300' SECOND));

-- query: rows_in_order_of_arrival compare=changelog
-- no-restore: the table function forgets its watermark, so fewer rows are late
SELECT id, window_start, window_end, window_time
FROM TABLE(SESSION(TABLE events, DESCRIPTOR(ts), INTERVAL '0.020' SECOND));

-- query: rows_that_name_their_session
SELECT k, window_start, window_end, COUNT(*), COUNT(DISTINCT v)
FROM TABLE(SESSION(TABLE punctual PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.400' SECOND))
WHERE window_end > window_start + INTERVAL '0.500' SECOND GROUP BY k, window_start, window_end;

-- query: top_n_of_each_session
SELECT id, window_end, rn FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY v DESC, id) AS rn
  FROM TABLE(SESSION(TABLE punctual PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.400' SECOND))) WHERE rn <= 2;

-- query: group_window
SELECT k, SESSION_START(ts, INTERVAL '0.400' SECOND), SESSION_ROWTIME(ts, INTERVAL '0.400' SECOND),
  AVG(v), COUNT(DISTINCT name)
FROM punctual GROUP BY k, SESSION(ts, INTERVAL '0.400' SECOND);

SET 'table.local-time-zone' = 'Europe/Berlin';

-- A row a minute, for five hours on either side of both changes of 2024.
CREATE TABLE berlin (id INT, k INT, v INT NOT NULL,
  rt AS TO_TIMESTAMP_LTZ(IF(id <= 600, 1711828800000, 1729936800000) + (id - MOD(ABS(v), 25)) * 60000, 3),
  WATERMARK FOR rt AS rt - INTERVAL '10' MINUTE)
WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '64', 'distinct' = 'k:9,v:200', 'rows-per-watermark' = '7');

-- query: daylight_saving
SELECT k, window_start, window_end, window_time, COUNT(*), SUM(v)
FROM TABLE(SESSION(TABLE berlin PARTITION BY k, DESCRIPTOR(rt), INTERVAL '12' MINUTE))
GROUP BY k, window_start, window_end, window_time;
