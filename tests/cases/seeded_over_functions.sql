-- OVER with functions that have no kernel, in each kind of frame. Keys and values may be NULL, and many rows tie.
CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION census AS 'millrace.tests.cases.Udfs$Census';
CREATE TEMPORARY FUNCTION thinned AS 'millrace.tests.cases.Udfs$Thinned';
CREATE TEMPORARY FUNCTION span AS 'millrace.tests.cases.Udfs$Span';

CREATE TABLE draws (id INT, k INT, name STRING, v INT, n BIGINT, ts TIMESTAMP(3), pt AS PROCTIME(),
  coarse AS TO_TIMESTAMP_LTZ(1700000000000 + id / 12 * 100, 3), WATERMARK FOR coarse AS coarse - INTERVAL '0.100' SECOND)
WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '61', 'distinct' = 'k:9,name:5,v:40,n:6', 'rows-per-watermark' = '400');

-- query: unbounded_range_with_constants
-- jvm: weighted_avg
SELECT id, weighted_avg(n, 3) OVER w, LISTAGG(name, '; ') OVER w, LAG(name, 2, 'none') OVER w, COUNT(DISTINCT v) OVER w, RANK() OVER w
FROM draws WINDOW w AS (PARTITION BY k ORDER BY coarse);

-- query: bounded_rows_with_views
-- jvm: census
SELECT id, census(n) OVER w, thinned(name) OVER w, LAST_VALUE(v) OVER w, MAX(name) OVER w FROM draws
WINDOW w AS (PARTITION BY k ORDER BY coarse ROWS BETWEEN 4 PRECEDING AND CURRENT ROW);

-- Keys are dropped with their views, and come back within one watermark.
-- query: bounded_range_that_empties
-- jvm: span
SELECT id, span(v) OVER w, COLLECT(n) OVER w, COUNT(DISTINCT n) OVER w, MIN(v) OVER w FROM draws
WINDOW w AS (PARTITION BY k, name ORDER BY coarse RANGE BETWEEN INTERVAL '0.200' SECOND PRECEDING AND CURRENT ROW);

-- query: by_arrival_unbounded compare=changelog
-- jvm: thinned
SELECT id, thinned(name) OVER w, FIRST_VALUE(v) OVER w FROM draws WINDOW w AS (PARTITION BY k ORDER BY pt);

-- query: by_arrival_bounded compare=changelog
-- jvm: census
SELECT id, census(n) OVER w, FIRST_VALUE(name) OVER w FROM draws
WINDOW w AS (PARTITION BY k ORDER BY pt ROWS BETWEEN 3 PRECEDING AND CURRENT ROW);

CREATE TABLE edits (k INT, place INT, name STRING, v INT, n BIGINT)
WITH ('connector' = 'generated', 'count' = '300', 'seed' = '62', 'distinct' = 'k:5,place:12,name:5,v:40,n:6', 'retractions' = 'true');

-- These count their rows, or else Flink's backends would disagree.
-- query: by_a_column compare=changelog
-- jvm: weighted_avg
SELECT k, place, COUNT(*) OVER w, weighted_avg(n, v) OVER w, LISTAGG(name) OVER w FROM edits WINDOW w AS (PARTITION BY k ORDER BY place);

-- Flink empties the views after each input row.
-- query: by_a_column_with_distinct compare=changelog
SELECT k, place, COUNT(*) OVER w, COUNT(DISTINCT name) OVER w FROM edits WINDOW w AS (PARTITION BY k ORDER BY place);

-- query: by_a_column_with_views compare=changelog
-- jvm: thinned
SELECT k, place, COUNT(*) OVER w, thinned(name) OVER w FROM edits WINDOW w AS (PARTITION BY k ORDER BY place);
