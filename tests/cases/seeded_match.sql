-- MATCH_RECOGNIZE over seeded rows, with many partial matches at a time.

CREATE TEMPORARY FUNCTION mask AS 'millrace.tests.cases.Udfs$Mask';
CREATE TEMPORARY FUNCTION inverse AS 'millrace.tests.cases.Udfs$Inverse';
CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION top_count AS 'millrace.tests.cases.Udfs$TopCount';

CREATE TABLE ticks (id INT NOT NULL, k INT, v INT, name STRING, price DECIMAL(30, 2), pair ROW<a INT, b STRING>,
  ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '0.1' SECOND)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '71', 'disorder-millis' = '60', 'distinct' = 'k:4,v:9,name:5',
  'rows-per-watermark' = '37');

-- query: overlapping_reluctant_runs
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES FIRST(A.id) AS a_id, COUNT(A.id) AS a_count, COUNT(B.id) AS b_count, LAST(C.id, 1) AS c_id, D.id AS d_id, SUM(price) AS total
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A+? B*? C{1,3}? D)
  DEFINE A AS MOD(A.id, 11) <> 0, B AS B.v IS NOT NULL, C AS C.v <> FIRST(A.v) OR LAST(B.name, 2) = C.name, D AS D.v > LAST(C.v) AND MOD(D.id, 3) = 0);

-- query: timeouts_free_later_matches
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES A.id AS a_id, C.id AS c_id, COUNT(*) AS n, MATCH_ROWTIME() AS rt
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B*? C) WITHIN INTERVAL '0.4' SECOND
  DEFINE C AS C.v = A.v AND C.name <> A.name);

-- query: greedy_runs_with_an_open_end
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k, name ORDER BY ts, v DESC
  MEASURES A.id AS a_id, FIRST(B.pair) AS b_pair, LAST(B.id + B.v, 1) AS b_sum, C.id AS c_id, MAX(D.price) AS top, LAST(id) AS last_id
  AFTER MATCH SKIP TO FIRST B PATTERN (A B{2,} C D*?)
  DEFINE B AS COUNT(B.id) < 3 OR B.v >= AVG(B.v), C AS C.pair IS NOT NULL, D AS D.v <> LAST(v, 1));

-- query: one_key_with_a_second_order compare=changelog
SELECT * FROM ticks MATCH_RECOGNIZE (ORDER BY ts, name, v DESC
  MEASURES FIRST(A.id) AS a_id, LAST(B.id) AS b_id, C.id AS c_id, MIN(UPPER(B.name)) AS least
  AFTER MATCH SKIP TO LAST B PATTERN (A{1,2}? B{1,4} C) DEFINE B AS B.v >= LAST(A.v), C AS MOD(C.id, 4) > 0);

-- query: by_processing_time compare=changelog
SELECT k, a_id, `ß_id`, n, mt IS NULL FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY pt
  MEASURES FIRST(A.id) AS a_id, `ß`.id AS `ß_id`, COUNT(A.v) AS n, MATCH_PROCTIME() AS mt
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A+ `ß`) WITHIN INTERVAL '1' DAY DEFINE A AS A.v IS NOT NULL AND COUNT(A.id) < 20);

-- query: functions_in_the_jvm
-- jvm: mask
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES mask(LAST(A.name, 1)) AS masked, MAX(mask(A.name)) AS top, weighted_avg(CAST(B.id AS BIGINT), 2) AS mean,
    top_count(B.name) AS most, SUM(B.v) AS total
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A{2,4}? B*? C)
  DEFINE B AS top_count(B.name) < 3, C AS mask(C.name) = mask(FIRST(A.name)));

-- query: a_failure_that_no_match_reaches
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES A.id AS a_id, B.id AS b_id
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B) DEFINE A AS A.id > 1000, B AS 5000 / (B.id - 500) > 4);

-- query: a_condition_fails
-- jvm: inverse
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES B.id AS b_id PATTERN (A B) DEFINE B AS inverse(B.v - A.v) > 0);

-- query: an_aggregate_fails
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES SUM(5000 / (id - 500)) AS total AFTER MATCH SKIP TO NEXT ROW PATTERN (A B) DEFINE B AS B.id > 0);

-- query: a_colon_in_a_variable
-- fallback: has a colon in its name
SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES `A:1`.v AS a_v, B.id AS b_id PATTERN (`A:1` B) DEFINE B AS B.id < 20);
