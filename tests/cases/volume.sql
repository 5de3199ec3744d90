-- Enough rows to cross batch boundaries, grow hash tables and fill exchanges.

-- Half of the rows share one hot key, texts run from 0 to 600 bytes, and time runs backwards by up to 0.9 seconds.
CREATE TABLE facts (
  id BIGINT,
  hot AS CASE WHEN MOD(id, 2) = 0 THEN 0 WHEN MOD(id, 31) = 0 THEN NULL ELSE MOD(id * 7919, 97) END,
  wide AS MOD(id * 48271, 30011),
  name AS CASE WHEN MOD(id, 53) = 0 THEN NULL ELSE CONCAT('ключ-', CAST(MOD(id * 31, 5003) AS STRING)) END,
  body AS REPEAT('aé', CAST(MOD(id * id, 201) AS INT)),
  v AS CASE WHEN MOD(id, 11) = 0 THEN NULL ELSE CAST(MOD(id * 104729, 20001) - 10000 AS INT) END,
  price AS CAST(MOD(id * 613, 99991) * 0.01 AS DECIMAL(10, 2)),
  ts AS TO_TIMESTAMP_LTZ(1700000000000 + id * 10 - MOD(id * 7, 10) * 100, 3),
  pt AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'generated', 'count' = '100000', 'rows-per-watermark' = '0');

CREATE TABLE dims (
  id BIGINT,
  wide AS CASE WHEN MOD(id, 101) = 0 THEN NULL ELSE MOD(id * 3, 45007) END,
  label AS CONCAT(REPEAT('標', CAST(MOD(id, 40) AS INT)), CAST(id AS STRING)),
  ts AS TO_TIMESTAMP_LTZ(1700000000000 + id * 20, 3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
) WITH ('connector' = 'generated', 'count' = '50000', 'rows-per-watermark' = '0');

CREATE TEMPORARY FUNCTION words AS 'millrace.tests.cases.Udfs$Words';

-- query: aggregate_every_change_of_many_keys
SELECT wide, COUNT(*), SUM(v), AVG(price), MAX(name), SUM(CAST(price AS DOUBLE)) FROM facts GROUP BY wide;

-- query: aggregate_distinct_on_a_hot_key compare=final
SELECT hot, COUNT(DISTINCT name), COUNT(DISTINCT body), SUM(DISTINCT v), MIN(price) FROM facts GROUP BY hot;

-- query: nested_aggregate_retracts_extremes
SELECT MOD(n, 5), COUNT(*), MIN(total), MAX(total)
FROM (SELECT name, COUNT(*) AS n, SUM(v) AS total FROM facts WHERE id <= 50000 GROUP BY name) GROUP BY MOD(n, 5);

-- query: top_n_append_every_change
SELECT hot, id, v, rn FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY v DESC) AS rn FROM facts) WHERE rn <= 10;

-- query: top_n_retract_over_sums
SELECT * FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY bucket ORDER BY total DESC, name) AS rn
  FROM (SELECT MOD(wide, 200) AS bucket, LEFT(name, 6) AS name, SUM(v) AS total FROM facts WHERE id <= 50000
    GROUP BY MOD(wide, 200), LEFT(name, 6))) WHERE rn <= 3;

-- query: dedup_last_row_with_long_strings
SELECT name, id, body FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY pt DESC) AS rn FROM facts WHERE id <= 50000) WHERE rn = 1;

-- query: full_join_many_to_many
SELECT f.id, f.name, d.label FROM facts f FULL JOIN dims d ON f.wide = d.wide AND MOD(f.id + d.id, 3) > 0;

-- query: hop_with_distinct
SELECT hot, window_end, COUNT(*), SUM(v), COUNT(DISTINCT name), MAX(price)
FROM TABLE(HOP(TABLE facts, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '1' MINUTE)) GROUP BY hot, window_start, window_end;

-- query: session_windows_merge
SELECT hot, window_start, window_end, COUNT(*), SUM(price)
FROM TABLE(SESSION(TABLE facts PARTITION BY hot, DESCRIPTOR(ts), INTERVAL '2' SECOND)) GROUP BY hot, window_start, window_end;

-- query: over_range_on_a_hot_key
SELECT id, SUM(v) OVER w, MAX(price) OVER w, COUNT(name) OVER w FROM facts WHERE id <= 9000
WINDOW w AS (PARTITION BY hot ORDER BY ts RANGE BETWEEN INTERVAL '1' SECOND PRECEDING AND CURRENT ROW);

-- query: table_function_multiplies_rows
-- jvm
SELECT id, word, place FROM dims LEFT JOIN LATERAL TABLE(words(REPEAT(CONCAT(RIGHT(label, 4), ' '), CAST(MOD(id, 6) AS INT)))) ON TRUE;

-- query: event_time_sort
SELECT id, ts FROM facts ORDER BY ts, id DESC;

SET 'parallelism.default' = '3';

-- query: parallel_aggregate_on_long_keys
SELECT body, MOD(wide, 7), COUNT(*), SUM(price), MIN(v) FROM facts GROUP BY body, MOD(wide, 7);

-- query: parallel_join_of_updating_inputs
SELECT d.id, d.label, f.n, f.total FROM dims d
LEFT JOIN (SELECT wide, COUNT(*) AS n, SUM(v) AS total FROM facts GROUP BY wide) f ON d.wide = f.wide;

-- query: parallel_interval_join
SELECT f.id, d.id FROM facts f LEFT JOIN dims d ON MOD(f.wide, 500) = MOD(d.wide, 500)
  AND d.ts BETWEEN f.ts - INTERVAL '3' SECOND AND f.ts + INTERVAL '2' SECOND;

-- query: parallel_window_top_n
SELECT * FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY total DESC, name) AS rn FROM (
    SELECT window_start, window_end, name, SUM(price) AS total
    FROM TABLE(TUMBLE(TABLE facts, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, name)) WHERE rn <= 5;

SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '200 ms';
SET 'table.exec.mini-batch.size' = '1000';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';

-- query: parallel_mini_batch_distinct_split
SELECT hot, COUNT(DISTINCT wide), COUNT(DISTINCT name) FILTER (WHERE v > 0), SUM(price), MAX(v) FROM facts GROUP BY hot;
