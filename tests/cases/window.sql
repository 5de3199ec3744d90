-- Event-time windows.

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION top_count AS 'millrace.tests.cases.Udfs$TopCount';

-- Row 5 takes the watermark to 9.998 and row 7 to 9.999, which closes [0, 10): row 6 is in time and row 8 is not.
-- Row 12 is late for some of its hopping windows only, row 15 for all of them.
CREATE TABLE events (id INT, k STRING, tag STRING, v INT, price DECIMAL(8, 2), ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "k": "a", "tag": "x", "v": 1, "price": 1.50, "ts": "2024-01-01 00:00:00"}
{"id": 2, "k": "b", "tag": null, "v": null, "price": null, "ts": "2024-01-01 00:00:04.999"}
{"id": 3, "k": "a", "tag": "y", "v": 4, "price": 2.25, "ts": "2024-01-01 00:00:05"}
{"id": 4, "k": null, "tag": "x", "v": 8, "price": 0.10, "ts": "2024-01-01 00:00:03.5"}
{"id": 5, "k": "a", "tag": "x", "v": 16, "price": 1.50, "ts": "2024-01-01 00:00:11.998"}
{"id": 6, "k": "b", "tag": "é", "v": 32, "price": 9.99, "ts": "2024-01-01 00:00:09.999"}
{"id": 7, "k": "b", "tag": "x", "v": 64, "price": -4.00, "ts": "2024-01-01 00:00:11.999"}
{"id": 8, "k": "a", "tag": "z", "v": 128, "price": 3.00, "ts": "2024-01-01 00:00:09.999"}
{"id": 9, "k": "a", "tag": "y", "v": 16, "price": null, "ts": "2024-01-01 00:00:10"}
{"id": 10, "k": null, "tag": "é", "v": 512, "price": 7.00, "ts": "2024-01-01 00:00:20"}
{"id": 11, "k": "a", "tag": "x", "v": 1024, "price": 0.01, "ts": "2024-01-01 00:00:23"}
{"id": 12, "k": "b", "tag": "y", "v": 2048, "price": 5.55, "ts": "2024-01-01 00:00:17"}
{"id": 13, "k": "a", "tag": "x", "v": 1024, "price": 8.00, "ts": "2024-01-01 00:00:23"}
{"id": 14, "k": "日", "tag": "x", "v": 4096, "price": 1.00, "ts": "2024-01-01 00:01:01"}
{"id": 15, "k": "a", "tag": "late", "v": 8192, "price": 2.00, "ts": "2024-01-01 00:00:12"}
{"id": 16, "k": "日", "tag": null, "v": -1, "price": 1.00, "ts": "2024-01-01 00:00:59.5"}
');

CREATE TABLE ancient (k STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"k": "a", "v": 1, "ts": "1969-12-31 23:59:45.999"}
{"k": "a", "v": 2, "ts": "1969-12-31 23:59:46"}
{"k": "b", "v": 4, "ts": "1969-12-31 23:59:52.999"}
{"k": "a", "v": 8, "ts": "1969-12-31 23:59:53"}
{"k": "a", "v": 16, "ts": "1969-12-31 23:59:59.999"}
{"k": "a", "v": 32, "ts": "1970-01-01 00:00:00"}
{"k": "b", "v": 64, "ts": "1970-01-01 00:00:06.999"}
');

-- Every window stays open until the row at 01:00 closes them all at once; the row after it is late.
CREATE TABLE unhurried (k STRING, tag STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '10' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"k": "a", "tag": "x", "v": 1, "ts": "1970-01-01 00:00:03"}
{"k": "a", "tag": "y", "v": 2, "ts": "1969-12-31 23:59:52.999"}
{"k": "b", "tag": "x", "v": 4, "ts": "1970-01-01 00:00:12.999"}
{"k": "a", "tag": null, "v": 8, "ts": "1969-12-31 23:59:53"}
{"k": null, "tag": "é", "v": 16, "ts": "1970-01-01 00:00:13"}
{"k": "a", "tag": "x", "v": 32, "ts": "1970-01-01 00:00:02.999"}
{"k": "b", "tag": "y", "v": 64, "ts": "1970-01-01 00:00:00"}
{"k": "a", "tag": "x", "v": 128, "ts": "1970-01-01 01:00:00"}
{"k": "b", "tag": "z", "v": 256, "ts": "1970-01-01 00:00:05"}
');

CREATE TABLE corrections (id INT, k STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'inline', 'rows' = '
+I {"id": 1, "k": "a", "v": 10, "ts": "2024-01-01 00:00:01"}
+I {"id": 2, "k": "a", "v": 50, "ts": "2024-01-01 00:00:04"}
+I {"id": 3, "k": "b", "v": 7, "ts": "2024-01-01 00:00:06"}
-U {"id": 2, "k": "a", "v": 50, "ts": "2024-01-01 00:00:04"}
+U {"id": 2, "k": "a", "v": 5, "ts": "2024-01-01 00:00:04"}
+I {"id": 4, "k": "a", "v": 3, "ts": "2024-01-01 00:00:08"}
-D {"id": 3, "k": "b", "v": 7, "ts": "2024-01-01 00:00:06"}
+I {"id": 5, "k": "a", "v": 10, "ts": "2024-01-01 00:00:12"}
-U {"id": 4, "k": "a", "v": 3, "ts": "2024-01-01 00:00:08"}
+U {"id": 4, "k": "b", "v": 3, "ts": "2024-01-01 00:00:13"}
+I {"id": 6, "k": "a", "v": null, "ts": "2024-01-01 00:00:26"}
-D {"id": 1, "k": "a", "v": 10, "ts": "2024-01-01 00:00:01"}
+I {"id": 7, "k": "b", "v": 2, "ts": "2024-01-01 00:00:27"}
');

-- query: tumble_boundaries_and_late_rows
SELECT k, window_start, window_end, window_time, COUNT(*), SUM(v), AVG(price), MIN(tag), MAX(ts)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end, window_time;

-- query: tumble_without_key_fires_in_order compare=changelog
SELECT window_start, COUNT(v), SUM(price)
FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND) GROUP BY window_start, window_end;

-- query: tumble_with_offset
SELECT k, window_start, SUM(v)
FROM TABLE(TUMBLE(TABLE unhurried, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '-7' SECOND)) GROUP BY k, window_start, window_end;

-- query: tumble_distinct_filter_having
SELECT window_end, COUNT(DISTINCT tag), SUM(DISTINCT v), COUNT(DISTINCT k) FILTER (WHERE price > 2), MAX(v) FILTER (WHERE tag = 'y')
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end HAVING COUNT(*) > 1;

-- query: tumble_order_sensitive_aggregates
SELECT k, window_end, FIRST_VALUE(v), LAST_VALUE(tag), LISTAGG(tag, '/'), ARRAY_AGG(id)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '20' SECOND)) GROUP BY k, window_start, window_end;

-- query: tumble_rollup
SELECT window_start, k, tag, GROUPING_ID(k, tag), SUM(v)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '20' SECOND)) GROUP BY window_start, window_end, ROLLUP (k, tag);

-- query: tumble_user_aggregates
-- jvm
SELECT k, window_end, weighted_avg(CAST(v AS BIGINT), id), top_count(tag)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '30' SECOND)) GROUP BY k, window_start, window_end;

-- Without window_end in the key this is an ordinary aggregate, which keeps late rows.
-- query: grouped_by_window_start_only
SELECT window_start, SUM(v) FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start;

-- query: hop_partly_late_rows
SELECT k, window_start, window_end, COUNT(*), SUM(v), MIN(price)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND)) GROUP BY k, window_start, window_end;

-- query: hop_distinct_with_offset
-- jvm
SELECT window_start, COUNT(DISTINCT tag), COLLECT(k), STDDEV_POP(CAST(v AS DOUBLE))
FROM TABLE(HOP(TABLE unhurried, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND, INTERVAL '3' SECOND))
GROUP BY window_start, window_end;

-- query: cumulate_repeats_quiet_steps
SELECT k, window_start, window_end, COUNT(*), SUM(v), COUNT(DISTINCT tag)
FROM TABLE(CUMULATE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '20' SECOND)) GROUP BY k, window_start, window_end;

-- query: cumulate_before_1970_with_offset
SELECT window_start, window_end, SUM(v)
FROM TABLE(CUMULATE(TABLE unhurried, DESCRIPTOR(ts), INTERVAL '4' SECOND, INTERVAL '12' SECOND, INTERVAL '1' SECOND))
GROUP BY window_start, window_end;

-- Row 3 is exactly one gap after row 2, row 6 bridges two windows, row 9 is late alone, row 11 is late but joins an open window.
CREATE TABLE visits (id INT, who STRING, page STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '10' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "who": "ann", "page": "home", "ts": "2024-01-01 00:00:00"}
{"id": 2, "who": "bob", "page": "home", "ts": "2024-01-01 00:00:01"}
{"id": 3, "who": "bob", "page": "cart", "ts": "2024-01-01 00:00:06"}
{"id": 4, "who": "ann", "page": "cart", "ts": "2024-01-01 00:00:09"}
{"id": 5, "who": null, "page": "home", "ts": "2024-01-01 00:00:09"}
{"id": 6, "who": "ann", "page": "home", "ts": "2024-01-01 00:00:04.5"}
{"id": 7, "who": "bob", "page": "pay", "ts": "2024-01-01 00:00:11.001"}
{"id": 8, "who": "ann", "page": "faq", "ts": "2024-01-01 00:00:40"}
{"id": 9, "who": "bob", "page": "late", "ts": "2024-01-01 00:00:20"}
{"id": 10, "who": "ann", "page": "faq", "ts": "2024-01-01 00:00:52"}
{"id": 11, "who": "ann", "page": null, "ts": "2024-01-01 00:00:38"}
{"id": 12, "who": null, "page": "ünï", "ts": "2024-01-01 00:00:53"}
');

-- query: session_merges_and_late_rows
SELECT who, window_start, window_end, COUNT(*), SUM(id), COUNT(DISTINCT page), MAX(page)
FROM TABLE(SESSION(TABLE visits PARTITION BY who, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY who, window_start, window_end;

-- query: session_without_partition
SELECT window_start, window_end, COUNT(DISTINCT who), AVG(id)
FROM TABLE(SESSION(TABLE visits, DESCRIPTOR(ts), INTERVAL '2' SECOND)) GROUP BY window_start, window_end;

-- query: session_rows_without_aggregate compare=bag
SELECT id, who, window_start, window_end FROM TABLE(SESSION(TABLE visits PARTITION BY who, DESCRIPTOR(ts), INTERVAL '5' SECOND));

-- query: tumble_over_retractions
SELECT k, window_start, COUNT(*), SUM(v), MAX(v), COUNT(DISTINCT v)
FROM TABLE(TUMBLE(TABLE corrections, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end;

-- query: hop_over_retractions
SELECT k, window_start, COUNT(*), SUM(v), MIN(v)
FROM TABLE(HOP(TABLE corrections, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end;

CREATE TEMPORARY VIEW per_five_seconds AS
SELECT k, window_time AS rt, SUM(v) AS total, COUNT(*) AS n
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY k, window_start, window_end, window_time;

-- query: cascaded_windows
SELECT window_start, window_end, MAX(total), SUM(n), COUNT(*)
FROM TABLE(TUMBLE(TABLE per_five_seconds, DESCRIPTOR(rt), INTERVAL '20' SECOND)) GROUP BY window_start, window_end;

-- query: plain_hop_keeps_late_rows
SELECT id, window_start, window_end, window_time
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '4' SECOND, INTERVAL '10' SECOND));

-- query: plain_cumulate
SELECT v, window_start, window_end FROM TABLE(CUMULATE(TABLE ancient, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND));

-- query: window_top_n_over_rows
SELECT id, v, window_start, rn FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v DESC) AS rn
  FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND))) WHERE rn <= 2;

-- query: window_top_n_over_aggregate_rank_range
SELECT * FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY n DESC, tag) AS rn FROM (
    SELECT window_start, window_end, tag, COUNT(*) AS n
    FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND))
    GROUP BY window_start, window_end, tag)) WHERE rn BETWEEN 2 AND 3;

-- query: window_dedup_last_row
SELECT id, k, window_end FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY ts DESC) AS rn
  FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND))) WHERE rn = 1;

-- query: window_dedup_first_row
SELECT id, k, window_end FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY ts) AS rn
  FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND))) WHERE rn <= 1;

-- query: legacy_tumble
SELECT k, TUMBLE_START(ts, INTERVAL '10' SECOND), TUMBLE_ROWTIME(ts, INTERVAL '10' SECOND), SUM(v), COUNT(DISTINCT tag)
FROM events GROUP BY k, TUMBLE(ts, INTERVAL '10' SECOND);

-- query: legacy_hop_size_not_a_multiple_of_slide
SELECT k, HOP_START(ts, INTERVAL '4' SECOND, INTERVAL '10' SECOND), HOP_END(ts, INTERVAL '4' SECOND, INTERVAL '10' SECOND), SUM(v)
FROM events GROUP BY k, HOP(ts, INTERVAL '4' SECOND, INTERVAL '10' SECOND);

-- query: legacy_session
SELECT who, SESSION_START(ts, INTERVAL '5' SECOND), SESSION_END(ts, INTERVAL '5' SECOND), COUNT(page), SUM(id)
FROM visits GROUP BY who, SESSION(ts, INTERVAL '5' SECOND);

-- query: legacy_tumble_over_retractions
SELECT k, TUMBLE_END(ts, INTERVAL '10' SECOND), COUNT(*), MAX(v) FROM corrections GROUP BY k, TUMBLE(ts, INTERVAL '10' SECOND);

CREATE TABLE untimed (v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'inline', 'rows' = '
{"v": 1, "ts": "2024-01-01 00:00:01"}
{"v": 2, "ts": null}
');

-- query: null_rowtime_fails
SELECT window_end, SUM(v) FROM TABLE(TUMBLE(TABLE untimed, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end;

SET 'table.local-time-zone' = 'Europe/Berlin';

-- Berlin skips 02:00 on 31 March (01:00 UTC) and repeats it on 27 October (00:00 and 01:00 UTC).
CREATE TABLE meter (v INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"v": 1, "ts": "2024-03-30 22:59:59.999Z"}
{"v": 2, "ts": "2024-03-30 23:00:00Z"}
{"v": 4, "ts": "2024-03-31 00:59:59.999Z"}
{"v": 8, "ts": "2024-03-31 01:00:00Z"}
{"v": 16, "ts": "2024-03-31 21:59:59Z"}
{"v": 32, "ts": "2024-03-31 22:00:00Z"}
{"v": 64, "ts": "2024-10-26 23:30:00Z"}
{"v": 128, "ts": "2024-10-27 00:30:00Z"}
{"v": 256, "ts": "2024-10-27 01:30:00Z"}
{"v": 512, "ts": "2024-10-27 02:00:00Z"}
{"v": 1024, "ts": "2024-10-27 22:59:59Z"}
{"v": 2048, "ts": "2024-10-27 23:00:00Z"}
');

-- query: daylight_saving_days
SELECT window_start, window_end, window_time, SUM(v)
FROM TABLE(TUMBLE(TABLE meter, DESCRIPTOR(ts), INTERVAL '1' DAY)) GROUP BY window_start, window_end, window_time;

-- query: daylight_saving_hours
SELECT window_start, window_end, window_time, SUM(v)
FROM TABLE(TUMBLE(TABLE meter, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end, window_time;

-- query: daylight_saving_hop
SELECT window_start, window_end, SUM(v)
FROM TABLE(HOP(TABLE meter, DESCRIPTOR(ts), INTERVAL '1' HOUR, INTERVAL '2' HOUR)) GROUP BY window_start, window_end;

-- query: daylight_saving_legacy_tumble
SELECT TUMBLE_START(ts, INTERVAL '3' HOUR), TUMBLE_ROWTIME(ts, INTERVAL '3' HOUR), SUM(v) FROM meter GROUP BY TUMBLE(ts, INTERVAL '3' HOUR);

SET 'table.local-time-zone' = 'UTC';
SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: one_phase_tumble_before_1970
SELECT k, window_start, window_end, SUM(v)
FROM TABLE(TUMBLE(TABLE ancient, DESCRIPTOR(ts), INTERVAL '7' SECOND)) GROUP BY k, window_start, window_end;

-- query: one_phase_hop
SELECT k, window_end, SUM(v), AVG(price), COUNT(DISTINCT tag)
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end;

-- query: one_phase_cumulate
SELECT window_start, window_end, SUM(v), MAX(tag)
FROM TABLE(CUMULATE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)) GROUP BY window_start, window_end;

SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';

-- query: two_phase_distinct_split
SELECT k, window_end, COUNT(DISTINCT tag), SUM(v), AVG(v)
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end;

SET 'table.optimizer.distinct-agg.split.enabled' = 'false';
SET 'table.optimizer.agg-phase-strategy' = 'AUTO';
SET 'table.exec.emit.late-fire.enabled' = 'true';
SET 'table.exec.emit.late-fire.delay' = '0 ms';
SET 'table.exec.emit.allow-lateness' = '20 s';

-- query: legacy_tumble_fires_again_for_late_rows
SELECT k, TUMBLE_START(ts, INTERVAL '10' SECOND), SUM(v) FROM events GROUP BY k, TUMBLE(ts, INTERVAL '10' SECOND);
