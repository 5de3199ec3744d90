-- The aggregate functions that pick or collect values, over seeded rows.
CREATE TABLE inserts (id INT, hot INT, k INT, name STRING, v INT, small TINYINT, f FLOAT, d DOUBLE, price DECIMAL(9, 2),
  wide DECIMAL(38, 4), flag BOOLEAN, fine TIMESTAMP(9), raw_bytes BYTES, ts TIMESTAMP(3), pt AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '1500', 'seed' = '51', 'disorder-millis' = '700', 'rows-per-watermark' = '100',
  'distinct' = 'hot:3,k:40,name:25,v:30,f:12,d:20,price:30,wide:15,fine:15');

CREATE TABLE changes WITH ('seed' = '52', 'retractions' = 'true') LIKE inserts;

CREATE TABLE odd (k INT, name STRING, d DOUBLE) WITH ('connector' = 'inline', 'rows' = '
+I {"k": 1, "name": "z\"\\\t\u001f", "d": 0.0}
+I {"k": 1, "name": "\uff5e", "d": -0.0}
-D {"k": 1, "name": "never seen", "d": 7}
+I {"k": 1, "name": "\ud83d\ude00", "d": "NaN"}
+I {"k": 1, "name": "", "d": null}
-D {"k": 1, "name": "\uff5e", "d": -0.0}
+I {"k": 1, "name": "never seen", "d": 7}
-D {"k": 1, "name": "\ud83d\ude00", "d": "NaN"}
+I {"k": 2, "name": "b", "d": -3}
+I {"k": 2, "name": "b", "d": -5}
');

-- query: picks_and_lists_over_insertions
SELECT k, FIRST_VALUE(name), LAST_VALUE(fine), FIRST_VALUE(wide) FILTER (WHERE flag), LAST_VALUE(f), LAST_VALUE(raw_bytes),
  LISTAGG(name, ' / '), LISTAGG(DISTINCT name), COUNT(DISTINCT name) FILTER (WHERE flag), ARRAY_AGG(small), ARRAY_AGG(raw_bytes),
  ARRAY_AGG(DISTINCT wide IGNORE NULLS), JSON_ARRAYAGG(v)
FROM inserts GROUP BY k;

-- Groups empty out, and must come back without their old views.
-- query: picks_and_lists_over_updates
SELECT k, FIRST_VALUE(name), LAST_VALUE(fine), FIRST_VALUE(d), LAST_VALUE(wide), LAST_VALUE(flag), LISTAGG(name), LISTAGG(name, ''),
  LISTAGG(DISTINCT name), COUNT(DISTINCT name) FILTER (WHERE flag), SUM(DISTINCT v), MAX(name), MIN(fine),
  ARRAY_AGG(fine), ARRAY_AGG(f), ARRAY_AGG(name IGNORE NULLS)
FROM changes GROUP BY k;

-- The views are several pages long.
-- query: percentiles_and_json_of_hot_keys
SELECT hot, PERCENTILE(d, 0.3), PERCENTILE(wide, ARRAY[0.9, 0.0, 0.45, 1.0]), PERCENTILE(price, 0.5, small), LAST_VALUE(id),
  JSON_ARRAYAGG(name), JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE v ABSENT ON NULL)
FROM changes GROUP BY hot;

-- A batch's results are too long for one trace.
-- query: long_results
SELECT CHAR_LENGTH(names), SUBSTRING(names, -30) FROM (SELECT LISTAGG(name, ' and, after that, ') AS names FROM inserts);

-- query: zeros_nans_and_unseen_retractions
SELECT k, FIRST_VALUE(d), LAST_VALUE(d), ARRAY_AGG(d), LISTAGG(name), PERCENTILE(d, 0.75) FROM odd GROUP BY k;

-- query: json_keys_are_escaped_and_sorted
SELECT JSON_OBJECTAGG(KEY name VALUE k) FROM odd WHERE k = 1;

-- query: lag_of_each_layout
SELECT id, LAG(name) OVER w, LAG(wide, 3) OVER w, LAG(fine, 9) OVER w, LAG(small, 0) OVER w, LAG(name, 2, 'none') OVER w,
  LAG(v, 2, id) OVER w, FIRST_VALUE(d) OVER w, ARRAY_AGG(flag) OVER w
FROM inserts WINDOW w AS (PARTITION BY k ORDER BY ts);

-- query: values_leave_a_frame
SELECT id, FIRST_VALUE(name) OVER w, LAST_VALUE(price) OVER w, LISTAGG(name, '+') OVER w, ARRAY_AGG(v) OVER w, MAX(name) OVER w
FROM inserts WINDOW w AS (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL '2' SECOND PRECEDING AND CURRENT ROW);

-- query: lists_by_a_column compare=changelog
SELECT k, v, COUNT(*) OVER w, LISTAGG(name) OVER w, LAST_VALUE(wide) OVER w FROM changes WINDOW w AS (PARTITION BY k ORDER BY v);

-- query: lists_merged_from_sessions
SELECT k, window_start, LISTAGG(name), ARRAY_AGG(v)
FROM TABLE(SESSION(TABLE inserts PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.500' SECOND)) GROUP BY k, window_start, window_end;

-- query: lists_merged_from_slices
SELECT k, window_start, LISTAGG(name, '|'), ARRAY_AGG(wide), COUNT(DISTINCT v)
FROM TABLE(HOP(TABLE inserts, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND)) GROUP BY k, window_start, window_end;

-- query: lists_of_a_match
SELECT * FROM inserts MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
  MEASURES LISTAGG(A.name) AS names, ARRAY_AGG(A.v) AS numbers
  PATTERN (A+ B) DEFINE A AS A.flag, B AS NOT B.flag);

-- query: views_in_a_window
SELECT k, window_start, FIRST_VALUE(name), JSON_ARRAYAGG(v), PERCENTILE(v, 0.5), COUNT(DISTINCT name)
FROM TABLE(TUMBLE(TABLE inserts, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY k, window_start, window_end;

SET 'table.exec.state.ttl' = '1 d';

-- query: lists_under_ttl
SELECT k, LISTAGG(name), FIRST_VALUE(v), COUNT(DISTINCT v) FROM changes GROUP BY k;

SET 'table.exec.state.ttl' = '0';
SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '1 h';
SET 'table.exec.mini-batch.size' = '70';

-- query: views_in_bundles
SELECT k, FIRST_VALUE(name), LAST_VALUE(v), LISTAGG(name), MAX(v) FROM changes GROUP BY k;

-- query: lists_in_two_phases
SELECT hot, k, LISTAGG(name), ARRAY_AGG(v), COUNT(DISTINCT v) FROM inserts GROUP BY hot, k, flag;
