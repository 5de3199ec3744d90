-- UNNEST, table functions, lookup joins and VALUES over seeded rows.

CREATE TEMPORARY FUNCTION words AS 'millrace.tests.cases.Udfs$Words';
CREATE TEMPORARY FUNCTION mask AS 'millrace.tests.cases.Udfs$Mask';

CREATE TABLE lists (id INT, k INT, name STRING, tags ARRAY<STRING>, tiny ARRAY<TINYINT>,
  wide ARRAY<ROW<f BOOLEAN, h SMALLINT, x FLOAT, d DECIMAL(38, 4), t TIMESTAMP(9), r ROW<a INT, b STRING>>>,
  prices MAP<DECIMAL(20, 2), TIMESTAMP(6)>, rows_by_day MAP<DATE, ROW<a DOUBLE, b ARRAY<INT>>>, bag MULTISET<BIGINT>,
  pairs MULTISET<ROW<a INT, b BYTES>>, singles ARRAY<ROW<a INT>>)
WITH ('connector' = 'generated', 'count' = '400', 'seed' = '71', 'retractions' = 'true', 'extremes' = 'true', 'distinct' = 'k:3');

CREATE TABLE packed (id INT, cents ARRAY<DECIMAL(9, 2) NOT NULL>, moments ARRAY<TIMESTAMP(3)>)
WITH ('connector' = 'generated', 'count' = '600', 'seed' = '72', 'extremes' = 'true', 'binary' = 'true');

-- query: unnest_rows_of_every_layout
SELECT id, f, h, x, d, t, r.b FROM lists LEFT JOIN UNNEST(wide) AS w (f, h, x, d, t, r) ON TRUE;

-- query: unnest_maps
SELECT id, price, moment, n, d, r.a, r.b FROM lists
CROSS JOIN UNNEST(prices) WITH ORDINALITY AS p (price, moment, n) LEFT JOIN UNNEST(rows_by_day) AS m (d, r) ON TRUE;

-- query: unnest_multisets
SELECT id, v, n, a, b FROM lists CROSS JOIN UNNEST(bag) WITH ORDINALITY AS m (v, n) CROSS JOIN UNNEST(pairs) AS p (a, b);

-- query: unnest_outgrows_a_batch
SELECT id, cent, moment FROM packed, UNNEST(cents) AS c (cent), UNNEST(moments) AS m (moment);

-- query: unnest_left_with_a_condition
SELECT id, t FROM lists LEFT JOIN UNNEST(tiny) AS u (t) ON t > 0;

-- query: unnest_of_an_expression_with_a_function_in_the_condition
-- jvm
SELECT id, tag FROM lists, UNNEST(ARRAY_APPEND(tags, name)) AS u (tag) WHERE mask(tag) <> '12***' AND CHAR_LENGTH(tag) < 99;

-- query: unnest_numbers_a_null_row_of_one_field
SELECT id, a, n FROM lists CROSS JOIN UNNEST(singles) WITH ORDINALITY AS s (a, n);

-- query: unnest_cannot_number_a_null_row_of_several_fields
SELECT id, f, t, n FROM lists CROSS JOIN UNNEST(wide) WITH ORDINALITY AS w (f, h, x, d, t, r, n);

-- query: unnest_of_a_constant
SELECT id, n FROM packed, UNNEST(ARRAY[1, 2]) AS u (n) WHERE id < 20;

CREATE TABLE clicks (id INT, k INT, name STRING, v INT, pt AS PROCTIME())
WITH ('connector' = 'generated', 'count' = '1500', 'seed' = '73', 'retractions' = 'true', 'distinct' = 'k:30,v:6');

CREATE TABLE offers (id INT, k INT, name STRING, v INT, price DECIMAL(38, 2))
WITH ('connector' = 'generated', 'count' = '60', 'seed' = '74', 'distinct' = 'k:24,v:6,price:3');

CREATE TABLE items (id INT, name STRING, price DECIMAL(38, 2), PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'generated', 'count' = '12', 'seed' = '75', 'distinct' = 'name:3,price:3');

-- query: function_outgrows_a_batch
-- jvm: Correlate: words(
SELECT id, word, place FROM clicks LEFT JOIN LATERAL TABLE(words(REPEAT('a ', CASE WHEN id = 9 THEN 9000 ELSE v END))) ON TRUE;

-- query: function_of_the_clock
-- jvm: Correlate: words(
SELECT id, place FROM clicks, LATERAL TABLE(words(CAST(pt AS STRING))) WHERE id < 20;

-- query: lookup_with_conditions_everywhere
-- jvm: LookupJoin
SELECT c.id, o.id, o.price + 1 FROM clicks c LEFT JOIN offers FOR SYSTEM_TIME AS OF c.pt o
ON c.k = o.k AND c.v <> -8 AND mask(o.name) <> 'gr***' AND c.v <= o.v;

-- query: lookup_fails_in_its_condition
-- jvm: LookupJoin
SELECT c.id FROM clicks c JOIN offers FOR SYSTEM_TIME AS OF c.pt o ON c.k = o.k AND 10 / (c.v - o.v) > 1;

-- query: values_of_many_types_joined_with_rows
SELECT p.id, v.* FROM packed p JOIN (VALUES (1, 'a', 1.50, DATE '2024-02-29'), (2, 'größer', -0.25, CAST(NULL AS DATE))) AS v (id, s, d, t)
ON p.id = v.id;

CREATE TABLE ticks (id INT, k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'generated', 'count' = '200', 'seed' = '76', 'rows-per-watermark' = '50');

CREATE TABLE tocks (id INT, name STRING, k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'generated', 'count' = '150', 'seed' = '77', 'rows-per-watermark' = '50');

-- query: empty_interval_pads_both_sides
SELECT a.id, b.id, b.name FROM ticks a FULL JOIN tocks b
ON a.k = b.k AND a.ts BETWEEN b.ts + INTERVAL '2' SECOND AND b.ts + INTERVAL '1' SECOND;

-- query: empty_interval_drops_one_side
SELECT b.name, COUNT(a.id), COUNT(*) FROM ticks a RIGHT JOIN tocks b
ON a.k = b.k AND a.ts BETWEEN b.ts + INTERVAL '2' SECOND AND b.ts + INTERVAL '1' SECOND GROUP BY b.name;

SET 'table.optimizer.non-deterministic-update.strategy' = 'TRY_RESOLVE';

CREATE TEMPORARY VIEW totals AS SELECT *, PROCTIME() AS pt FROM (SELECT v, MAX(k) AS k, COUNT(*) AS n FROM clicks GROUP BY v, MOD(id, 7));

-- query: keyed_lookup_keeps_lists
-- jvm: LookupJoin
SELECT t.v, t.n, o.* FROM totals t LEFT JOIN offers FOR SYSTEM_TIME AS OF t.pt o ON t.k = o.k AND t.n <> 3 AND t.v <= o.v;

SET 'table.exec.state.ttl' = '1 h';

-- query: keyed_lookup_keeps_one_row
-- jvm: LookupJoin
SELECT t.v, t.n, i.name, i.price FROM totals t JOIN items FOR SYSTEM_TIME AS OF t.pt i ON t.k = i.id;
