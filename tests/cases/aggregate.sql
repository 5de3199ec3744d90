-- Unwindowed GROUP BY.

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION top_count AS 'millrace.tests.cases.Udfs$TopCount';

CREATE TABLE sales (id INT, region STRING, product STRING, qty INT, price DECIMAL(10, 2), weight DOUBLE, paid BOOLEAN,
  ts TIMESTAMP(3))
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "region": "north", "product": null, "qty": null, "price": null, "weight": null, "paid": null, "ts": null}
{"id": 2, "region": "north", "product": "apple", "qty": 3, "price": 1.10, "weight": 0.1, "paid": true, "ts": "2024-01-01 00:00:05"}
{"id": 3, "region": "süd", "product": "Äpfel", "qty": -7, "price": 19.99, "weight": 0.2, "paid": false, "ts": "2024-01-01 00:00:03"}
{"id": 4, "region": null, "product": "pear", "qty": 2, "price": 0.01, "weight": 1e16, "paid": true, "ts": "2024-01-01 00:00:09"}
{"id": 5, "region": "north", "product": "apple", "qty": 3, "price": 1.10, "weight": 0.7, "paid": true, "ts": "2024-01-01 00:00:05"}
{"id": 6, "region": "süd", "product": "", "qty": 0, "price": -5.55, "weight": null, "paid": null, "ts": "2024-01-01 00:00:01"}
{"id": 7, "region": null, "product": "pear", "qty": 5, "price": null, "weight": 1.0, "paid": false, "ts": "2024-01-01 00:00:02"}
{"id": 8, "region": "north", "product": "Zebra", "qty": -8, "price": 100.00, "weight": 0.3, "paid": false, "ts": "2024-01-01 00:00:07.001"}
{"id": 9, "region": "東京", "product": "寿司", "qty": 1, "price": 33.33, "weight": 2.5, "paid": true, "ts": "2024-01-01 00:00:08"}
{"id": 10, "region": "süd", "product": "apple", "qty": 2, "price": 0.10, "weight": -0.2, "paid": true, "ts": null}
{"id": 11, "region": null, "product": null, "qty": 4, "price": 7.77, "weight": -1e16, "paid": true, "ts": "2024-01-01 00:00:04"}
{"id": 12, "region": "north", "product": "a,b", "qty": null, "price": 2.00, "weight": 0.1, "paid": null, "ts": "2024-01-01 00:00:06"}
{"id": 13, "region": "", "product": "pear", "qty": 9, "price": 9.90, "weight": 9.0, "paid": false, "ts": "2024-01-01 00:00:06"}
');

-- Group b empties out and comes back; row 2 moves between groups; row 4 is updated to itself.
CREATE TABLE ledger (id INT, grp STRING, tag STRING, amount INT, fee DECIMAL(8, 3))
WITH ('connector' = 'inline', 'rows' = '
+I {"id": 1, "grp": "a", "tag": "x", "amount": 10, "fee": 1.500}
+I {"id": 2, "grp": "a", "tag": "y", "amount": 30, "fee": null}
+I {"id": 3, "grp": "b", "tag": "é", "amount": -5, "fee": 0.001}
+I {"id": 4, "grp": "a", "tag": "x", "amount": 30, "fee": 2.250}
+I {"id": 5, "grp": null, "tag": null, "amount": null, "fee": null}
-U {"id": 2, "grp": "a", "tag": "y", "amount": 30, "fee": null}
+U {"id": 2, "grp": "b", "tag": "y", "amount": 7, "fee": 9.999}
-U {"id": 4, "grp": "a", "tag": "x", "amount": 30, "fee": 2.250}
+U {"id": 4, "grp": "a", "tag": "x", "amount": 30, "fee": 2.250}
-D {"id": 3, "grp": "b", "tag": "é", "amount": -5, "fee": 0.001}
+I {"id": 6, "grp": "a", "tag": null, "amount": null, "fee": -3.125}
-D {"id": 2, "grp": "b", "tag": "y", "amount": 7, "fee": 9.999}
-D {"id": 4, "grp": "a", "tag": "x", "amount": 30, "fee": 2.250}
+I {"id": 7, "grp": "b", "tag": "z", "amount": 4, "fee": 4.000}
+I {"id": 8, "grp": null, "tag": "x", "amount": 2, "fee": 0.500}
-D {"id": 1, "grp": "a", "tag": "x", "amount": 10, "fee": 1.500}
+I {"id": 9, "grp": "b", "tag": "w", "amount": 4, "fee": 1.000}
-U {"id": 7, "grp": "b", "tag": "z", "amount": 4, "fee": 4.000}
+U {"id": 7, "grp": "b", "tag": "z", "amount": -9, "fee": 4.000}
');

CREATE TABLE typed (b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE, small DECIMAL(5, 2),
  wide DECIMAL(38, 2), s STRING, bin BYTES, dt DATE, tm TIME, ts TIMESTAMP(9), ltz TIMESTAMP_LTZ(3))
WITH ('connector' = 'inline', 'rows' = '
{"b": true, "i8": 127, "i16": 32767, "i32": 2147483647, "i64": 9223372036854775807, "f": 1.5, "d": "0.0", "small": 999.99, "wide": 999999999999999999999999999999999999.99, "s": "\uff5e", "bin": "AA==", "dt": "2024-02-29", "tm": "23:59:59", "ts": "2024-01-01 00:00:00.000000001", "ltz": "2024-01-01 00:00:00Z"}
{"b": true, "i8": 127, "i16": 32767, "i32": 2147483647, "i64": 9223372036854775807, "f": 1.5, "d": "-0.0", "small": 999.99, "wide": 999999999999999999999999999999999999.99, "s": "😀", "bin": "/w==", "dt": "2024-02-29", "tm": "23:59:59", "ts": "2024-01-01 00:00:00.000000002", "ltz": "2024-01-01 00:00:00Z"}
{"b": null, "i8": null, "i16": null, "i32": null, "i64": null, "f": null, "d": null, "small": null, "wide": null, "s": null, "bin": null, "dt": null, "tm": null, "ts": null, "ltz": null}
{"b": false, "i8": -128, "i16": -32768, "i32": -2147483648, "i64": -9223372036854775808, "f": "NaN", "d": "NaN", "small": -0.01, "wide": -0.01, "s": "a ", "bin": "", "dt": "1969-12-31", "tm": "00:00:00", "ts": "1969-12-31 23:59:59.999999999", "ltz": "1969-12-31 23:59:59.999Z"}
{"b": false, "i8": 0, "i16": 0, "i32": 0, "i64": 0, "f": "-Infinity", "d": "NaN", "small": 0, "wide": 0, "s": "a", "bin": "AAA=", "dt": "1970-01-01", "tm": "00:00:00", "ts": "2024-01-01 00:00:00.000000001", "ltz": "1970-01-01 00:00:00Z"}
{"b": null, "i8": null, "i16": null, "i32": null, "i64": null, "f": null, "d": null, "small": null, "wide": null, "s": null, "bin": null, "dt": null, "tm": null, "ts": null, "ltz": null}
{"b": true, "i8": 5, "i16": 5, "i32": 5, "i64": 5, "f": 0.1, "d": "0.0", "small": 5, "wide": 5, "s": "", "bin": "AA==", "dt": "0001-01-01", "tm": "12:00:00", "ts": "1970-01-01 00:00:00", "ltz": "2024-01-01 00:00:00.001Z"}
');

CREATE TABLE nested (tags ARRAY<STRING>, point ROW<x INT, label STRING>, n INT)
WITH ('connector' = 'inline', 'rows' = '
{"tags": ["a", "b"], "point": {"x": 1, "label": "p"}, "n": 1}
{"tags": ["ab"], "point": {"x": 1, "label": null}, "n": 2}
{"tags": [], "point": {"x": null, "label": null}, "n": 4}
{"tags": null, "point": null, "n": 8}
{"tags": [null], "point": {"x": 1, "label": "p"}, "n": 16}
{"tags": ["a", "b"], "point": null, "n": 32}
{"tags": [], "point": {"x": null, "label": null}, "n": 64}
');

-- query: count_sum_avg_min_max
SELECT region, COUNT(*), COUNT(qty), SUM(qty), AVG(qty), MIN(qty), MAX(qty) FROM sales GROUP BY region;

-- query: global_aggregate
SELECT COUNT(*), COUNT(product), SUM(price), AVG(price), MIN(ts), MAX(product) FROM sales;

-- No row passes, and a streaming global aggregate then emits nothing rather than a zero.
-- query: global_aggregate_of_no_rows
SELECT COUNT(*), SUM(qty) FROM sales WHERE id > 100;

-- Doubles are added in arrival order: 1e16 + 1 - 1e16 is 0.
-- query: double_sum_keeps_arrival_order
SELECT region, SUM(weight), AVG(weight), SUM(CAST(weight AS FLOAT)), AVG(CAST(weight AS FLOAT)) FROM sales GROUP BY region;

-- query: integer_sums_wrap_around
SELECT b, SUM(i8), SUM(i16), SUM(i32), SUM(i64), AVG(i8), AVG(i16), AVG(i32), AVG(i64) FROM typed GROUP BY b;

-- query: decimal_sum_overflows_then_continues
SELECT b, SUM(small), AVG(small), SUM(wide) FROM typed GROUP BY b;

-- query: min_max_of_every_type
SELECT MIN(b), MAX(b), MIN(i8), MAX(i64), MIN(f), MAX(f), MIN(d), MAX(d), MIN(wide), MAX(small), MIN(s), MAX(s),
  MIN(dt), MAX(tm), MIN(ts), MAX(ts), MIN(ltz), MAX(ltz) FROM typed;

-- query: first_and_last_value_skip_nulls
SELECT region, FIRST_VALUE(product), LAST_VALUE(product), FIRST_VALUE(price), LAST_VALUE(qty), LAST_VALUE(paid)
FROM sales GROUP BY region;

-- query: listagg_separators_and_empty_strings
SELECT region, LISTAGG(product), LISTAGG(product, ' → '), LISTAGG(DISTINCT product) FROM sales GROUP BY region;

-- query: array_agg_and_collect
-- jvm: GroupAggregate: ARRAY_AGG
SELECT region, ARRAY_AGG(qty), ARRAY_AGG(product IGNORE NULLS), ARRAY_AGG(DISTINCT product), COLLECT(product)
FROM sales GROUP BY region;

-- query: variance_family
SELECT region, STDDEV_POP(qty), STDDEV_SAMP(qty), VAR_POP(qty), VAR_SAMP(price), VARIANCE(CAST(qty AS DOUBLE)),
  STDDEV(CAST(price AS DOUBLE)) FROM sales GROUP BY region;

-- query: percentile_single_array_and_frequency
SELECT region, PERCENTILE(qty, 0.5), PERCENTILE(price, ARRAY[0.0, 0.25, 1.0]), PERCENTILE(price, 0.9, id)
FROM sales GROUP BY region;

-- query: json_objectagg_null_handling
SELECT region, JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE product NULL ON NULL),
  JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE price ABSENT ON NULL) FROM sales GROUP BY region;

-- query: json_objectagg_fails_on_duplicate_key
SELECT JSON_OBJECTAGG(KEY product VALUE qty) FROM sales WHERE product IS NOT NULL;

-- query: json_arrayagg_beside_count
SELECT region, JSON_ARRAYAGG(product), JSON_ARRAYAGG(weight), COUNT(*) FROM sales GROUP BY region;

-- query: distinct_and_filter_share_a_column
SELECT region, COUNT(DISTINCT qty), SUM(DISTINCT qty), COUNT(DISTINCT qty) FILTER (WHERE paid),
  AVG(DISTINCT price) FILTER (WHERE NOT paid), MAX(qty) FILTER (WHERE price > 1000), COUNT(*) FILTER (WHERE paid IS NULL)
FROM sales GROUP BY region;

-- query: count_distinct_of_every_type
SELECT COUNT(DISTINCT b), COUNT(DISTINCT i64), COUNT(DISTINCT f), COUNT(DISTINCT wide), COUNT(DISTINCT s),
  COUNT(DISTINCT dt), COUNT(DISTINCT ts), COUNT(DISTINCT ltz), COUNT(DISTINCT tm) FROM typed;

-- Keys are compared as bytes: 0.0 and -0.0 are two groups, NaN is one.
-- query: double_key_zero_and_nan
SELECT d, COUNT(*) FROM typed GROUP BY d;

-- query: key_of_many_fixed_width_types
SELECT b, i8, i16, i32, i64, f, small, wide, dt, tm, ltz, COUNT(*) FROM typed
GROUP BY b, i8, i16, i32, i64, f, small, wide, dt, tm, ltz;

-- query: binary_and_nanosecond_keys
SELECT bin, ts, COUNT(*) FROM typed GROUP BY GROUPING SETS ((bin), (ts));

-- query: array_and_row_keys
SELECT tags, point, SUM(n) FROM nested GROUP BY GROUPING SETS ((tags), (point));

-- query: cube_tells_null_key_from_total
SELECT region, paid, GROUPING(region), GROUPING_ID(region, paid), SUM(qty), COUNT(DISTINCT product)
FROM sales WHERE id < 12 GROUP BY CUBE (region, paid);

-- query: having_enters_and_leaves
SELECT region, SUM(qty) FROM sales GROUP BY region HAVING SUM(qty) BETWEEN 0 AND 6;

-- query: unchanged_result_is_not_emitted
SELECT region, MAX(price) FROM sales GROUP BY region;

-- query: select_distinct_over_retractions
SELECT DISTINCT grp, tag FROM ledger;

-- query: retract_count_sum_avg
SELECT grp, COUNT(*), COUNT(amount), SUM(amount), AVG(amount), SUM(fee), AVG(fee) FROM ledger GROUP BY grp;

-- query: retract_min_max_finds_the_next
SELECT grp, MIN(amount), MAX(amount), MIN(tag), MAX(tag), MAX(fee) FROM ledger GROUP BY grp;

-- query: retract_first_and_last_value
SELECT grp, FIRST_VALUE(tag), LAST_VALUE(tag), FIRST_VALUE(amount), LAST_VALUE(fee) FROM ledger GROUP BY grp;

-- query: retract_listagg_array_agg_collect
-- jvm: GroupAggregate: LISTAGG
SELECT grp, LISTAGG(tag, '|'), ARRAY_AGG(amount), COLLECT(tag) FROM ledger GROUP BY grp;

-- query: retract_distinct_counts_duplicates
SELECT grp, COUNT(DISTINCT tag), SUM(DISTINCT amount), COUNT(DISTINCT amount) FILTER (WHERE fee > 2) FROM ledger GROUP BY grp;

-- query: retract_percentile_variance_json
SELECT grp, PERCENTILE(amount, 0.5), VAR_POP(CAST(amount AS DOUBLE)), JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE tag)
FROM ledger GROUP BY grp;

-- query: retract_global_aggregate_empties_out
SELECT COUNT(*), SUM(amount), MIN(tag) FROM ledger WHERE id IN (2, 3);

CREATE TABLE orphans (k STRING, v INT)
WITH ('connector' = 'inline', 'rows' = '
-D {"k": "a", "v": 5}
+I {"k": "a", "v": 1}
-D {"k": "a", "v": 9}
+I {"k": "a", "v": 2}
+I {"k": "b", "v": 3}
+I {"k": "b", "v": 4}
-D {"k": "b", "v": 7}
+I {"k": "b", "v": 1}
');

-- A change log read from the middle deletes rows that were never seen.
-- query: retraction_without_insertion
SELECT k, COUNT(*), SUM(v), MAX(v) FROM orphans GROUP BY k;

-- query: nested_histogram_of_counts
SELECT n, COUNT(*), MIN(region), SUM(total) FROM (SELECT region, COUNT(*) AS n, SUM(price) AS total FROM sales GROUP BY region)
GROUP BY n;

-- query: user_aggregate_with_retraction
-- jvm: GroupAggregate: weighted_avg
SELECT grp, weighted_avg(CAST(amount AS BIGINT), id), COUNT(*) FROM ledger GROUP BY grp;

-- query: user_aggregate_with_map_view
-- jvm: GroupAggregate: top_count
SELECT region, top_count(product), top_count(DISTINCT product), top_count(product) FILTER (WHERE paid) FROM sales GROUP BY region;

-- With a TTL, an unchanged result is emitted again.
-- query: state_ttl_hint_emits_unchanged_results
SELECT /*+ STATE_TTL('sales' = '2d') */ region, MAX(price) FROM sales GROUP BY region;

SET 'table.exec.state.ttl' = '1 d';

-- query: state_ttl_with_distinct_and_retraction
SELECT grp, COUNT(DISTINCT tag), MAX(amount) FROM ledger GROUP BY grp;

-- query: state_ttl_select_distinct
SELECT DISTINCT region FROM sales;

SET 'table.exec.state.ttl' = '0 ms';
SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '1 h';
SET 'table.exec.mini-batch.size' = '3';
SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: mini_batch_one_phase
SELECT region, COUNT(*), AVG(price), FIRST_VALUE(product), LAST_VALUE(qty), LISTAGG(product) FROM sales GROUP BY region;

-- query: mini_batch_one_phase_retractions
SELECT grp, COUNT(*), SUM(amount), MIN(amount), COUNT(DISTINCT tag) FROM ledger GROUP BY grp;

SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';

-- query: two_phase_append
-- jvm
SELECT region, COUNT(*), SUM(price), AVG(qty), MIN(product), MAX(ts), COUNT(DISTINCT product), COLLECT(qty),
  weighted_avg(CAST(qty AS BIGINT), id) FROM sales GROUP BY region;

-- query: two_phase_retractions
SELECT grp, COUNT(*), SUM(fee), AVG(amount), MIN(amount), MAX(tag), COUNT(DISTINCT tag) FROM ledger GROUP BY grp;

SET 'table.optimizer.distinct-agg.split.enabled' = 'true';
SET 'table.optimizer.distinct-agg.split.bucket-num' = '4';

-- query: distinct_split_incremental
SELECT region, COUNT(DISTINCT product), COUNT(DISTINCT qty) FILTER (WHERE paid), SUM(qty), AVG(qty), MAX(price)
FROM sales GROUP BY region;

-- query: distinct_split_retractions
SELECT grp, COUNT(DISTINCT tag), SUM(DISTINCT amount), COUNT(*) FROM ledger GROUP BY grp;
