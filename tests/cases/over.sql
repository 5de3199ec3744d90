-- OVER windows.

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';

-- Rows 3 and 4 tie, row 5 is out of order, row 9 is behind the watermark but newer than its key's last output,
-- row 10 is behind both, row 12 is exactly 5 seconds after row 8.
CREATE TABLE ticks (id INT, sym STRING, venue STRING, qty INT, price DECIMAL(8, 2), ts TIMESTAMP(3), pt AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '3' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "sym": "a", "venue": "x", "qty": null, "price": null, "ts": "2024-01-01 00:00:01"}
{"id": 2, "sym": "b", "venue": "x", "qty": 2, "price": 9.00, "ts": "2024-01-01 00:00:02"}
{"id": 3, "sym": "a", "venue": "y", "qty": 4, "price": 10.50, "ts": "2024-01-01 00:00:04"}
{"id": 4, "sym": "a", "venue": "x", "qty": 8, "price": 10.25, "ts": "2024-01-01 00:00:04"}
{"id": 5, "sym": "a", "venue": "ÿ", "qty": 16, "price": 12.00, "ts": "2024-01-01 00:00:03"}
{"id": 6, "sym": null, "venue": "x", "qty": 32, "price": 1.00, "ts": "2024-01-01 00:00:06"}
{"id": 7, "sym": "a", "venue": null, "qty": null, "price": 8.00, "ts": "2024-01-01 00:00:08"}
{"id": 8, "sym": "a", "venue": "x", "qty": 64, "price": null, "ts": "2024-01-01 00:00:15"}
{"id": 9, "sym": "b", "venue": "y", "qty": 128, "price": 7.00, "ts": "2024-01-01 00:00:09"}
{"id": 10, "sym": "a", "venue": "z", "qty": 256, "price": 99.00, "ts": "2024-01-01 00:00:02"}
{"id": 11, "sym": null, "venue": "y", "qty": 512, "price": 0.50, "ts": "2024-01-01 00:00:16"}
{"id": 12, "sym": "a", "venue": "x", "qty": 1024, "price": 7.75, "ts": "2024-01-01 00:00:20"}
{"id": 13, "sym": "a", "venue": "y", "qty": -3, "price": 7.75, "ts": "2024-01-01 00:00:20.001"}
{"id": 14, "sym": "b", "venue": "x", "qty": 5, "price": 6.00, "ts": "2024-01-01 00:01:00"}
');

-- query: rowtime_range_unbounded_ties_share_a_value
SELECT id, SUM(qty) OVER w, COUNT(*) OVER w, MAX(price) OVER w FROM ticks WINDOW w AS (PARTITION BY sym ORDER BY ts);

-- query: rowtime_rows_unbounded
SELECT id, SUM(qty) OVER w, AVG(price) OVER w, LISTAGG(venue) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY ts ROWS UNBOUNDED PRECEDING);

-- query: rowtime_rows_bounded
SELECT id, SUM(qty) OVER w, COUNT(qty) OVER w, MIN(price) OVER w, MAX(venue) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY ts ROWS BETWEEN 2 PRECEDING AND CURRENT ROW);

-- query: rowtime_range_bounded_includes_its_edge
SELECT id, SUM(qty) OVER w, COUNT(*) OVER w, MAX(price) OVER w, AVG(qty) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY ts RANGE BETWEEN INTERVAL '5' SECOND PRECEDING AND CURRENT ROW);

-- query: rowtime_without_partition compare=changelog
SELECT id, ts, SUM(qty) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM ticks;

-- query: rowtime_distinct_leaves_the_frame
-- jvm
SELECT id, COUNT(DISTINCT venue) OVER w, SUM(DISTINCT price) OVER w, COLLECT(venue) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY ts ROWS BETWEEN 2 PRECEDING AND CURRENT ROW);

-- query: rowtime_first_and_last_value
SELECT id, FIRST_VALUE(price) OVER w, LAST_VALUE(qty) OVER w, ARRAY_AGG(id) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY ts RANGE BETWEEN INTERVAL '7' SECOND PRECEDING AND CURRENT ROW);

-- A double that leaves the frame is subtracted, so rounding errors stay behind.
-- query: rowtime_double_sum_is_not_recomputed
-- jvm
SELECT id, SUM(CAST(qty AS DOUBLE) / 10) OVER w, STDDEV_SAMP(CAST(id AS DOUBLE)) OVER w, weighted_avg(CAST(qty AS BIGINT), id) OVER w
FROM ticks WINDOW w AS (PARTITION BY sym ORDER BY ts ROWS BETWEEN 1 PRECEDING AND CURRENT ROW);

-- query: rowtime_lag_offsets_and_default
SELECT id, LAG(price) OVER w, LAG(venue, 2) OVER w, LAG(qty, 1, -1) OVER w FROM ticks WINDOW w AS (PARTITION BY sym ORDER BY ts);

-- query: rowtime_row_number
SELECT id, ROW_NUMBER() OVER (PARTITION BY sym ORDER BY ts) FROM ticks;

-- query: rowtime_rank_and_dense_rank
SELECT id, RANK() OVER w, DENSE_RANK() OVER w FROM ticks WINDOW w AS (PARTITION BY sym ORDER BY ts);

-- query: two_over_windows_in_sequence
SELECT id, by_sym, SUM(by_sym) OVER (PARTITION BY venue ORDER BY ts) FROM (
  SELECT id, venue, ts, COUNT(*) OVER (PARTITION BY sym ORDER BY ts) AS by_sym FROM ticks);

-- query: proctime_rows_unbounded compare=changelog
SELECT id, SUM(qty) OVER w, MIN(venue) OVER w, COUNT(DISTINCT venue) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY pt ROWS UNBOUNDED PRECEDING);

-- query: proctime_rows_bounded compare=changelog
SELECT id, SUM(qty) OVER w, MAX(price) OVER w, AVG(price) OVER w FROM ticks
WINDOW w AS (PARTITION BY sym ORDER BY pt ROWS BETWEEN 2 PRECEDING AND CURRENT ROW);

-- query: proctime_lag compare=changelog
SELECT id, price - LAG(price) OVER (PARTITION BY sym ORDER BY pt) FROM ticks;

CREATE TABLE entries (k STRING, seq BIGINT, v INT)
WITH ('connector' = 'inline', 'rows' = '
{"k": "a", "seq": 20, "v": 1}
{"k": "a", "seq": 50, "v": 2}
{"k": "b", "seq": 10, "v": 4}
{"k": "a", "seq": 30, "v": 8}
{"k": "a", "seq": 30, "v": null}
{"k": "a", "seq": 10, "v": 32}
{"k": "b", "seq": 5, "v": 64}
');

-- Ordered by an ordinary column: a row in the middle updates the rows after it.
-- query: non_time_range_updates_later_rows compare=final
SELECT k, seq, v, SUM(v) OVER (PARTITION BY k ORDER BY seq) FROM entries;

-- query: non_time_rows_updates_later_rows compare=final
-- no-restore: Flink's heap backend finds no accumulator after a restore, and fails
SELECT k, seq, v, COUNT(v) OVER (PARTITION BY k ORDER BY seq ROWS UNBOUNDED PRECEDING) FROM entries;
