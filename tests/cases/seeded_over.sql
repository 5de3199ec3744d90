-- OVER windows over seeded rows. Keys and values may be NULL, many rows tie, and some are late.

-- A replay stops just after a watermark. Elsewhere, the watermarks that a restored source repeats would fire late rows early.
CREATE TABLE draws (id INT, k INT, name STRING, v INT, price DECIMAL(38, 2), ts TIMESTAMP(3),
  pt AS PROCTIME(), coarse AS TO_TIMESTAMP_LTZ(1700000000000 + (id - COALESCE(v, 0) % 7 * 3) / 12 * 100, 3),
  WATERMARK FOR coarse AS coarse - INTERVAL '0.100' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '31', 'distinct' = 'k:9,name:5,v:40', 'rows-per-watermark' = '50');

-- No row is late here, and a watermark fires many timers.
CREATE TABLE punctual (id INT, k INT, name STRING, v INT, price DECIMAL(38, 2), ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '32', 'distinct' = 'k:9,name:5,v:40', 'disorder-millis' = '900',
  'rows-per-watermark' = '700');

-- query: unbounded_range_with_late_rows
SELECT id, SUM(v) OVER w, MAX(name) OVER w, COUNT(DISTINCT name) OVER w FROM draws WINDOW w AS (PARTITION BY k ORDER BY coarse);

-- query: unbounded_rows
SELECT id, name, SUM(price) OVER w, MIN(v) OVER w, SUM(DISTINCT v) OVER w, COUNT(1) OVER w, SUM(2) OVER w FROM punctual
WINDOW w AS (PARTITION BY k ORDER BY ts ROWS UNBOUNDED PRECEDING);

-- query: bounded_rows_with_ties_and_late_rows
SELECT id, SUM(v) OVER w, MAX(name) OVER w, MIN(price) OVER w, COUNT(DISTINCT name) OVER w FROM draws
WINDOW w AS (PARTITION BY k ORDER BY coarse ROWS BETWEEN 4 PRECEDING AND CURRENT ROW);

-- query: bounded_rows_of_one
SELECT id, SUM(v) OVER w, MAX(name) OVER w FROM draws WINDOW w AS (ORDER BY coarse ROWS BETWEEN 0 PRECEDING AND CURRENT ROW);

-- The frame is so short that keys are dropped, and then take rows that were late before.
-- query: bounded_range_that_empties
SELECT id, SUM(v) OVER w, MAX(name) OVER w, COUNT(DISTINCT v) OVER w FROM draws
WINDOW w AS (PARTITION BY k, name ORDER BY coarse RANGE BETWEEN INTERVAL '0.200' SECOND PRECEDING AND CURRENT ROW);

-- query: bounded_range_over_many_rows
SELECT id, AVG(price) OVER w, MIN(v) OVER w, COUNT(*) OVER w FROM punctual
WINDOW w AS (PARTITION BY name ORDER BY ts RANGE BETWEEN INTERVAL '5' SECOND PRECEDING AND CURRENT ROW);

-- query: by_arrival_unbounded compare=changelog
SELECT id, SUM(v) OVER w, MAX(name) OVER w, COUNT(DISTINCT v) OVER w FROM draws WINDOW w AS (PARTITION BY k ORDER BY pt);

-- query: by_arrival_bounded compare=changelog
SELECT id, SUM(price) OVER w, MAX(name) OVER w, COUNT(DISTINCT v) OVER w FROM draws
WINDOW w AS (PARTITION BY k ORDER BY pt ROWS BETWEEN 6 PRECEDING AND CURRENT ROW);

SET 'table.exec.state.ttl' = '1 h';

-- query: unbounded_range_under_a_ttl
SELECT id, SUM(v) OVER (PARTITION BY k ORDER BY ts) FROM punctual;

-- query: bounded_rows_under_a_ttl
SELECT id, MAX(v) OVER (PARTITION BY k ORDER BY ts ROWS BETWEEN 3 PRECEDING AND CURRENT ROW) FROM punctual;

-- query: by_arrival_unbounded_under_a_ttl compare=changelog
SELECT id, COUNT(DISTINCT v) OVER (PARTITION BY k ORDER BY pt) FROM draws;

-- query: by_arrival_bounded_under_a_ttl compare=changelog
SELECT id, SUM(v) OVER (PARTITION BY k ORDER BY pt ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) FROM draws;
