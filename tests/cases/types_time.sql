-- Dates, times and timestamps from year 0 to 9999, and intervals: through edges and exchanges, as keys and as stored values.
-- The tables draw NULLs and each type's extremes often.

CREATE TABLE inserts (id INT, k INT,
  dt DATE,
  tm TIME(0),
  t0 TIMESTAMP(0),
  t3 TIMESTAMP(3),
  t6 TIMESTAMP(6),
  t9 TIMESTAMP(9),
  ltz3 TIMESTAMP_LTZ(3),
  ltz9 TIMESTAMP_LTZ(9),
  n SMALLINT,
  span AS n * INTERVAL '1 00:00:00.001' DAY TO SECOND,
  months_apart AS n * INTERVAL '1-1' YEAR TO MONTH,
  pt AS PROCTIME())
WITH ('connector' = 'generated', 'count' = '200', 'extremes' = 'true', 'distinct' = 'k:40');

-- Binary rows: a row and its retraction reach the job as bytes, not as objects.
CREATE TABLE changes WITH ('count' = '200', 'seed' = '2', 'retractions' = 'true', 'binary' = 'true') LIKE inserts;

-- query: through_a_filter
SELECT id, dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart FROM inserts WHERE MOD(id, 7) <> 0;

-- query: changes_through_a_filter
SELECT id, dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart FROM changes WHERE MOD(id, 7) <> 0;

-- query: stored_by_deduplication
SELECT k, id, dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM inserts) WHERE rn = 1;

-- query: stored_by_top_n
SELECT k, id, rn, dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) AS rn FROM inserts) WHERE rn <= 2;

-- query: all_in_one_group_key
SELECT dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart, COUNT(*), SUM(id) FROM changes
GROUP BY dt, tm, t0, t3, t6, t9, ltz3, ltz9, span, months_apart;

-- query: counted_distinctly
SELECT MOD(id, 3), COUNT(DISTINCT dt), COUNT(DISTINCT tm), COUNT(DISTINCT t0), COUNT(DISTINCT t3),
  COUNT(DISTINCT t6), COUNT(DISTINCT t9), COUNT(DISTINCT ltz3), COUNT(DISTINCT ltz9), COUNT(DISTINCT span),
  COUNT(DISTINCT months_apart)
FROM changes GROUP BY MOD(id, 3);

-- query: extremes_of_inserts
SELECT k, MIN(dt), MAX(dt), MIN(tm), MAX(tm), MIN(t0), MAX(t0), MIN(t3), MAX(t3), MIN(t6), MAX(t6), MIN(t9),
  MAX(t9), MIN(ltz3), MAX(ltz3), MIN(ltz9), MAX(ltz9)
FROM inserts GROUP BY k;

-- query: extremes_of_changes
SELECT k, MIN(dt), MAX(dt), MIN(tm), MAX(tm), MIN(t0), MAX(t0), MIN(t3), MAX(t3), MIN(t6), MAX(t6), MIN(t9),
  MAX(t9), MIN(ltz3), MAX(ltz3), MIN(ltz9), MAX(ltz9)
FROM changes GROUP BY k;

SET 'parallelism.default' = '3';

-- query: stored_by_a_join_and_retracted
SELECT i.id, c.id, c.dt, c.tm, c.t0, c.t3, c.t6, c.t9, c.ltz3, c.ltz9, c.span, c.months_apart
FROM changes c LEFT JOIN inserts i ON c.id = i.id + 20;

-- query: each_as_a_group_key
SELECT 'dt', COUNT(*), SUM(id) FROM changes GROUP BY dt
UNION ALL SELECT 'tm', COUNT(*), SUM(id) FROM changes GROUP BY tm
UNION ALL SELECT 't0', COUNT(*), SUM(id) FROM changes GROUP BY t0
UNION ALL SELECT 't3', COUNT(*), SUM(id) FROM changes GROUP BY t3
UNION ALL SELECT 't6', COUNT(*), SUM(id) FROM changes GROUP BY t6
UNION ALL SELECT 't9', COUNT(*), SUM(id) FROM changes GROUP BY t9
UNION ALL SELECT 'ltz3', COUNT(*), SUM(id) FROM changes GROUP BY ltz3
UNION ALL SELECT 'ltz9', COUNT(*), SUM(id) FROM changes GROUP BY ltz9
UNION ALL SELECT 'span', COUNT(*), SUM(id) FROM changes GROUP BY span
UNION ALL SELECT 'months_apart', COUNT(*), SUM(id) FROM changes GROUP BY months_apart;

-- Flink cannot plan a join on these intervals.
-- query: dt_to_t6_as_join_keys
SELECT 'dt', i.id, c.id FROM inserts i JOIN changes c ON i.dt = c.dt
UNION ALL SELECT 'tm', i.id, c.id FROM inserts i JOIN changes c ON i.tm = c.tm
UNION ALL SELECT 't0', i.id, c.id FROM inserts i JOIN changes c ON i.t0 = c.t0
UNION ALL SELECT 't3', i.id, c.id FROM inserts i JOIN changes c ON i.t3 = c.t3
UNION ALL SELECT 't6', i.id, c.id FROM inserts i JOIN changes c ON i.t6 = c.t6;

-- query: t9_to_ltz9_as_join_keys
SELECT 't9', i.id, c.id FROM inserts i JOIN changes c ON i.t9 = c.t9
UNION ALL SELECT 'ltz3', i.id, c.id FROM inserts i JOIN changes c ON i.ltz3 = c.ltz3
UNION ALL SELECT 'ltz9', i.id, c.id FROM inserts i JOIN changes c ON i.ltz9 = c.ltz9;
