-- OVER windows in the order of an ordinary column, and version 1 of the unbounded one by event time.
-- Each of the former counts its rows. Flink's heap backend leaves out updates that change no accumulator, and RocksDB does not.

CREATE TABLE edits (k INT, place INT, name STRING, v INT, price DECIMAL(38, 2))
WITH ('connector' = 'generated', 'count' = '900', 'seed' = '35', 'distinct' = 'k:5,place:25,name:9,v:1000', 'retractions' = 'true');

CREATE TABLE draws (id INT, k INT, name STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '0.500' SECOND)
WITH ('connector' = 'generated', 'count' = '1500', 'seed' = '36', 'distinct' = 'k:9,name:5,v:40', 'disorder-millis' = '900',
  'rows-per-watermark' = '25');

-- query: range_over_updates compare=changelog
SELECT k, place, v, COUNT(*) OVER w, SUM(price) OVER w, MAX(name) OVER w, SUM(2) OVER w FROM edits WINDOW w AS (PARTITION BY k ORDER BY place);

-- Flink's heap backend cannot use this state after any restore. The name makes the exchange end on RocksDB.
-- query: rows_over_changes compare=changelog
SELECT k, name, place, COUNT(*) OVER w, AVG(v) OVER w, MIN(price) OVER w FROM edits
WINDOW w AS (PARTITION BY k ORDER BY name NULLS LAST ROWS UNBOUNDED PRECEDING);

-- Most rows come last in their partition.
-- query: ranks_nearly_in_order compare=changelog
SELECT id, RANK() OVER w, DENSE_RANK() OVER w, SUM(v) OVER w
FROM (SELECT id, k, v, id - COALESCE(v, 0) % 12 AS place FROM draws) WINDOW w AS (PARTITION BY k ORDER BY place);

-- A retraction of one of two equal rows, of a row that is not there, and of one that would come last.
CREATE TABLE slips (place DOUBLE, v INT)
WITH ('connector' = 'inline', 'rows' = '
{"place": 2, "v": 1}
{"place": 2, "v": 2}
{"place": 2, "v": 1}
{"place": 3, "v": 4}
-D {"place": 2, "v": 1}
-D {"place": 1, "v": 1}
-D {"place": 9, "v": 1}
{"place": null, "v": 8}
-U {"place": 3, "v": 4}
+U {"place": 2.5, "v": 4}
');

-- query: range_with_stray_retractions compare=changelog
SELECT place, v, SUM(v) OVER (ORDER BY place) FROM slips;

SET 'table.exec.state.ttl' = '1 h';

-- query: range_under_a_ttl compare=changelog
SELECT k, name, v, COUNT(*) OVER w, MIN(v) OVER w FROM edits WINDOW w AS (PARTITION BY k, place ORDER BY name);

SET 'table.exec.unbounded-over.version' = '1';

-- query: first_version_with_late_rows
SELECT id, SUM(v) OVER w, COUNT(DISTINCT name) OVER w, RANK() OVER w FROM draws WINDOW w AS (PARTITION BY k ORDER BY ts);
