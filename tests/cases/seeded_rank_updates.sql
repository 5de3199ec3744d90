-- Top-N over seeded updates, and every ranking under a TTL that does not pass.

CREATE TABLE scores (id INT, k INT, hot STRING, v INT, name STRING, price DECIMAL(20, 2), d DOUBLE, ts TIMESTAMP(3),
  pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '41', 'distinct' = 'k:100,hot:3,v:25,name:40,price:5000,d:60',
  'disorder-millis' = '900', 'rows-per-watermark' = '1500');

CREATE TABLE changes (id INT, k INT, hot STRING, v INT, n SMALLINT, name STRING, price DECIMAL(20, 2), d DOUBLE, at9 TIMESTAMP(9))
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '42', 'retractions' = 'true',
  'distinct' = 'k:60,hot:3,v:10,n:7,name:40,price:5000,d:60,at9:50');

CREATE TABLE extremes (id INT, k INT, flag BOOLEAN, tiny TINYINT, big BIGINT, wide DECIMAL(38, 4), bin BYTES, name STRING)
WITH ('connector' = 'generated', 'count' = '1500', 'seed' = '43', 'retractions' = 'true', 'extremes' = 'true', 'distinct' = 'k:10');

-- query: retract_top_5
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS rn FROM changes) WHERE rn <= 5;

-- query: retract_top_5_without_the_rank
SELECT k, id, v, name
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY at9, d DESC) AS rn FROM changes) WHERE rn <= 5;

-- query: retract_ranks_3_to_6
SELECT k, id, name, price, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY name DESC NULLS FIRST, price NULLS LAST) AS rn FROM changes)
WHERE rn BETWEEN 3 AND 6;

-- query: retract_long_ties_of_equal_rows
SELECT hot, v, n FROM (SELECT hot, v, n, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY v) AS rn FROM changes) WHERE rn <= 70;

-- query: retract_variable_end
SELECT * FROM (SELECT k, id, v, MOD(ABS(n), 6) - 1 AS m, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS rn FROM changes WHERE n IS NOT NULL) WHERE rn <= m;

-- query: retract_extreme_keys
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY flag, bin DESC, wide, tiny DESC, big) AS rn FROM extremes)
WHERE rn <= 8;

-- query: retract_nested_keys
SELECT id, rn FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ARRAY[v, n] DESC, ROW(name, d)) AS rn FROM changes)
WHERE rn <= 4;

-- query: limit_over_updates
SELECT id, name FROM changes LIMIT 40;

-- query: sort_limit_over_updates
SELECT id, price FROM changes ORDER BY price DESC LIMIT 20;

-- Retractions of rows that never came still lower the count of their sort key.
CREATE TABLE unmatched (v INT, tag STRING) WITH ('connector' = 'inline', 'rows' = '
-D {"v": 1, "tag": "none"}
+I {"v": 1, "tag": "a"}
+I {"v": 2, "tag": "b"}
+I {"v": 2, "tag": "c"}
+I {"v": 3, "tag": "d"}
-D {"v": 1, "tag": "other"}
+I {"v": 0, "tag": "e"}
+I {"v": 1, "tag": "f"}
-U {"v": 2, "tag": "other"}
-D {"v": 0, "tag": "e"}
-D {"v": 1, "tag": "f"}
-D {"v": 1, "tag": "a"}
+U {"v": null, "tag": "g"}
-D {"v": 2, "tag": "c"}
-D {"v": null, "tag": "g"}
');

-- query: unmatched_retractions
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY v) AS rn FROM unmatched) WHERE rn <= 3;

-- query: unmatched_retractions_without_the_rank
SELECT * FROM unmatched ORDER BY v LIMIT 2;

-- query: offset_over_updates
SELECT * FROM unmatched ORDER BY v DESC LIMIT 2 OFFSET 1;

-- The zeros share a count, but not a list.
CREATE TABLE zeros (d DOUBLE, tag STRING) WITH ('connector' = 'inline', 'rows' = '
+I {"d": 0.0, "tag": "a"}
+I {"d": 1.0, "tag": "b"}
+I {"d": "-0.0", "tag": "c"}
+I {"d": -1.0, "tag": "d"}
-U {"d": "-0.0", "tag": "c"}
+U {"d": "-0.0", "tag": "e"}
-D {"d": 0.0, "tag": "a"}
-D {"d": -1.0, "tag": "d"}
+I {"d": -2.0, "tag": "f"}
');

-- query: zeros_of_either_sign
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY d) AS rn FROM zeros) WHERE rn <= 2;

-- query: zeros_without_the_rank
SELECT * FROM zeros ORDER BY d LIMIT 3;

-- query: zeros_with_an_empty_rank_fail
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY d) AS rn FROM zeros) WHERE rn <= 5;

-- query: zeros_count_too_many_and_fail
SELECT * FROM zeros ORDER BY d LIMIT 2;

CREATE VIEW totals AS SELECT hot, k, COUNT(*) AS n, MAX(d) AS most, MAX(name) AS name FROM scores GROUP BY hot, k;

-- query: upsert_top_8
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY n DESC) AS rn FROM totals) WHERE rn <= 8;

-- query: upsert_top_40_without_the_rank
SELECT hot, k, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY n DESC) AS rn FROM totals) WHERE rn <= 40;

-- query: upsert_ranks_4_to_9
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY most DESC) AS rn FROM totals) WHERE rn BETWEEN 4 AND 9;

-- query: upsert_sort_limit
SELECT * FROM totals ORDER BY n DESC LIMIT 10 OFFSET 2;

SET 'table.exec.state.ttl' = '1 d';

-- query: ttl_retract_top_5
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY v DESC) AS rn FROM changes) WHERE rn <= 5;

-- query: ttl_append_ranks_2_to_6
SELECT k, id, v, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS rn FROM scores) WHERE rn BETWEEN 2 AND 6;

-- query: ttl_append_top_100_without_the_rank
SELECT hot, id, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY v) AS rn FROM scores) WHERE rn <= 100;

-- query: ttl_append_variable_end
SELECT * FROM (SELECT k, id, d, MOD(ABS(v), 6) - 1 AS m, ROW_NUMBER() OVER (PARTITION BY k ORDER BY d) AS rn FROM scores WHERE v IS NOT NULL) WHERE rn <= m;

-- query: ttl_top_1
SELECT k, id, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS rn FROM scores) WHERE rn = 1;

-- query: ttl_last_by_arrival_emits_repeats
SELECT k, hot FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM scores) WHERE rn = 1;

-- query: ttl_first_by_event_time
SELECT k, id, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS rn FROM scores) WHERE rn = 1;

SET 'table.exec.state.ttl' = '0 ms';
SET 'parallelism.default' = '2';

-- query: parallel_retract_top_3
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY name, hot ORDER BY price DESC) AS rn FROM changes) WHERE rn <= 3;
