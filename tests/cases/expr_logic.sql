-- Three-valued logic, conditionals, comparisons, and guards that keep a failing expression from running.

CREATE TABLE truth (id INT, p BOOLEAN, q BOOLEAN)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "p": true, "q": true}
{"id": 2, "p": true, "q": false}
{"id": 3, "p": true, "q": null}
{"id": 4, "p": false, "q": true}
{"id": 5, "p": false, "q": false}
{"id": 6, "p": false, "q": null}
{"id": 7, "p": null, "q": true}
{"id": 8, "p": null, "q": false}
{"id": 9, "p": null, "q": null}
');

CREATE TABLE vals (id INT, a INT, b INT, l BIGINT, d DOUBLE, m DECIMAL(6, 2), s STRING, t STRING, dt DATE,
  ts TIMESTAMP(9), x BYTES, y BYTES)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "a": 1, "b": 1, "l": 1, "d": "1.0", "m": "1.00", "s": "a", "t": "a", "dt": "2024-01-01", "ts": "2024-01-01 00:00:00", "x": "AQ==", "y": "AQ=="}
{"id": 2, "a": 1, "b": 2, "l": 4294967297, "d": "NaN", "m": "1.01", "s": "a", "t": "a ", "dt": "2024-01-01", "ts": "2024-01-01 00:00:00.000000001", "x": "fw==", "y": "gA=="}
{"id": 3, "a": 0, "b": -1, "l": 0, "d": "-0.0", "m": "0.00", "s": "", "t": " ", "dt": "1969-12-31", "ts": "1969-12-30 23:59:59.999999999", "x": "", "y": "AA=="}
{"id": 4, "a": -2147483648, "b": 2147483647, "l": -2147483648, "d": "-Infinity", "m": "-9999.99", "s": "Z", "t": "a", "dt": "0001-01-01", "ts": "0001-01-01 00:00:00", "x": "/w==", "y": "AQI="}
{"id": 5, "a": 5, "b": null, "l": 5, "d": "0.0", "m": null, "s": "語", "t": "😀", "dt": "9999-12-31", "ts": "9999-12-31 23:59:59.999999999", "x": "AQI=", "y": "AQ=="}
{"id": 6, "a": null, "b": 5, "l": null, "d": "2.5", "m": "2.50", "s": "é", "t": "e\u0301", "dt": null, "ts": "2000-02-29 12:00:00", "x": null, "y": "AQ=="}
{"id": 7, "a": 3, "b": 3, "l": 9007199254740993, "d": "9007199254740992", "m": "3.00", "s": "10", "t": "9", "dt": "2000-02-29", "ts": null, "x": "AQ==", "y": null}
{"id": 8, "a": 22, "b": 7, "l": 22, "d": null, "m": "-0.01", "s": null, "t": "b", "dt": "2262-04-12", "ts": "2262-04-12 00:00:00", "x": "gA==", "y": "gAA="}
{"id": 9}
');

CREATE TABLE risky (id INT, n INT, d INT, m DECIMAL(8, 2), kind STRING, s STRING)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "n": 10, "d": 2, "m": "2.50", "kind": "int", "s": "12"}
{"id": 2, "n": 10, "d": 0, "m": "0.00", "kind": "text", "s": "twelve"}
{"id": 3, "n": 0, "d": 0, "m": "0.00", "kind": "date", "s": "2024-02-29"}
{"id": 4, "n": -7, "d": 2, "m": "-0.50", "kind": "int", "s": "-7"}
{"id": 5, "n": null, "d": 0, "m": "0.00", "kind": "text", "s": ""}
{"id": 6, "n": 9, "d": null, "m": null, "kind": null, "s": "x"}
{"id": 7, "n": 100, "d": -1, "m": "3.00", "kind": "bool", "s": "true"}
{"id": 8, "n": 3, "d": 4, "m": "7.00", "kind": "int", "s": null}
');

-- query: and_or_not
SELECT id,
  p AND q,
  p OR q,
  NOT p,
  NOT (p AND q),
  p OR NOT p,
  p AND NOT p,
  (p AND q) OR (NOT p AND NOT q),
  p = q
FROM truth;

-- query: truth_tests
SELECT id,
  p IS TRUE,
  p IS NOT TRUE,
  p IS FALSE,
  p IS NOT FALSE,
  p IS UNKNOWN,
  (p OR q) IS NOT UNKNOWN,
  p < q,
  p IS DISTINCT FROM q
FROM truth;

-- query: filter_drops_unknown
SELECT id,
  p,
  q,
  p <> q
FROM truth WHERE NOT (p AND q);

-- query: case_forms
SELECT id,
  CASE WHEN a > b THEN 'gt' WHEN a < b THEN 'less' WHEN a = b THEN 'e' END,
  CASE a WHEN 1 THEN l WHEN b THEN m ELSE -1 END,
  CASE a WHEN 0, 1 THEN 'low' WHEN 3, 5 THEN 'middle' ELSE s END,
  CASE WHEN a = b THEN a WHEN s < t THEN d END,
  CASE s WHEN 'a' THEN 1 WHEN '' THEN 2 ELSE 0 END,
  CASE WHEN a > 0 THEN CASE WHEN b > 1 THEN ts END ELSE TIMESTAMP '2000-01-01 00:00:00' END
FROM vals;

-- query: if_coalesce_nullif_ifnull
SELECT id,
  IF(a > b, s, t),
  IF(a = 1, 'yes', 'never'),
  IF(a > 1, a, m),
  COALESCE(a, b, m, -1),
  COALESCE(s, t, 'none'),
  NULLIF(a, b),
  NULLIF(d, 0),
  IFNULL(m, 12345.678)
FROM vals;

-- query: in_lists
SELECT id,
  a IN (1, 3, 5),
  a NOT IN (1, 3, 5),
  a IN (1, NULL),
  a NOT IN (1, NULL),
  a IN (b, l, 0),
  (a, s) IN ((1, 'a'), (22, 'x')),
  s IN ('a', '', 'é', '10'),
  t IN ('a', 'bb'),
  dt IN (DATE '0001-01-01', DATE '2000-02-29')
FROM vals;

-- query: long_in_lists_and_floats
-- A set lookup and a chain of comparisons disagree about NaN and -0.0.
SELECT id,
  l IN (0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 4294967297),
  d IN (0e0, 1e0, 2.5e0, 7e0),
  d NOT IN (0e0, 1e0),
  d = 0e0,
  d > 1e0 OR d <= 1e0,
  NOT (d > 1e0),
  d = d
FROM vals;

-- query: between_and_ranges
SELECT id,
  a BETWEEN 1 AND 5,
  a NOT BETWEEN b AND 4,
  a BETWEEN SYMMETRIC 4 AND b,
  a NOT BETWEEN SYMMETRIC b AND 0,
  s BETWEEN 'a' AND 'é',
  (a > 0 AND a < 3) OR a >= 22 OR a IS NULL,
  a <> 1 AND a <> 5 AND a IS NOT NULL,
  d BETWEEN 0 AND 3
FROM vals;

-- query: distinct_from
SELECT id,
  a IS DISTINCT FROM b,
  a IS NOT DISTINCT FROM l,
  s IS DISTINCT FROM t,
  d IS NOT DISTINCT FROM m,
  x IS NOT DISTINCT FROM y,
  a IS DISTINCT FROM 1,
  (a + b) IS NULL
FROM vals;

-- query: greatest_and_least
SELECT id,
  GREATEST(a, b),
  LEAST(a, l, b),
  GREATEST(d, 0e0),
  LEAST(d, 0e0),
  GREATEST(s, t),
  LEAST(s, t, 'b'),
  GREATEST(dt, DATE '2000-01-01'),
  LEAST(ts, TIMESTAMP '2024-01-01 00:00:00.000000000')
FROM vals;

-- query: string_and_binary_order
SELECT id,
  s = t,
  s < t,
  s >= t,
  t > 'é',
  t = 'a',
  x = y,
  x < y,
  x >= y
FROM vals;

-- query: comparisons_across_types
SELECT id,
  a = l,
  l = d,
  l > d,
  m = a,
  m < d,
  CAST(dt AS TIMESTAMP(0)) = ts,
  ts > '2024-01-01 00:00:00',
  dt >= '2000-02-29'
FROM vals;

-- query: guards_in_projection
SELECT id,
  CASE WHEN d <> 0 THEN n / d ELSE -1 END,
  CASE WHEN d = 0 THEN NULL ELSE MOD(n, d) END,
  IF(m <> 0, n / m, 0),
  n / NULLIF(d, 0),
  d <> 0 AND n / d > 1,
  d = 0 OR n / d > 1,
  CASE kind WHEN 'int' THEN CAST(s AS INT) WHEN 'date' THEN DAYOFYEAR(CAST(s AS DATE)) END
FROM risky;

-- query: guard_in_filter_protects_projection
SELECT id,
  CAST(s AS INT),
  n / d,
  n / m
FROM risky WHERE id <> 6 AND kind = 'int' AND d <> 0 AND (s IS NULL OR CAST(s AS INT) / d <> 0);

-- query: null_operand_skips_division
-- Row 5 divides NULL by zero, which is NULL and not an error.
SELECT id,
  n / d,
  MOD(n, d),
  n / m
FROM risky WHERE n IS NULL OR d <> 0 OR d IS NULL;

-- query: filter_keeps_none
SELECT id,
  n / d
FROM risky WHERE n > 1000 AND n / d > 0 AND CHAR_LENGTH(s) >= 0;

-- query: filter_keeps_all
SELECT id,
  s,
  TRUE,
  CAST(NULL AS INT),
  'constant'
FROM risky WHERE id > 0 OR n / d > 0;

CREATE TABLE beyond (id INT, s STRING, t STRING)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "s": "～", "t": "😀"}
{"id": 2, "s": "😀", "t": "\ufffd"}
{"id": 3, "s": "語", "t": "😀"}
{"id": 4, "s": "a\ue000", "t": "a𐐀"}
{"id": 5, "s": "a", "t": "b"}
{"id": 6, "s": "😀", "t": null}
');

-- query: flink_bug_string_order_depends_on_representation
-- Two strings held as Java objects compare as UTF-16 units; once either is held as bytes, they compare as UTF-8.
SELECT id,
  s < t,
  SUBSTRING(s, 1) < t,
  GREATEST(s, t)
FROM beyond;

CREATE TABLE changes (id INT, n INT, s STRING)
WITH ('connector' = 'inline', 'rows' = '
+I {"id": 1, "n": 5, "s": "a"}
+I {"id": 2, "n": 0, "s": "b"}
-U {"id": 1, "n": 5, "s": "a"}
+U {"id": 1, "n": 0, "s": "a"}
-U {"id": 2, "n": 0, "s": "b"}
+U {"id": 2, "n": 2, "s": null}
-D {"id": 1, "n": 0, "s": "a"}
-D {"id": 2, "n": 2, "s": null}
');

-- query: change_kinds_survive_a_filter
SELECT id,
  10 / n,
  UPPER(s)
FROM changes WHERE n <> 0;

CREATE TABLE many (id INT,
  n AS CASE WHEN MOD(id, 7) <> 0 THEN MOD(id * 7919, 201) - 100 END,
  s AS CASE WHEN MOD(id, 11) <> 0 THEN REPEAT('é' || CAST(id AS STRING), MOD(id, 5)) END)
WITH ('connector' = 'generated', 'count' = '20000', 'rows-per-watermark' = '0');

-- query: guards_over_many_rows
-- The filter drops one long run of rows and scattered others.
SELECT id,
  CASE WHEN n <> 0 THEN id / n END,
  COALESCE(NULLIF(s, ''), CAST(n AS STRING)),
  n > 0 OR s LIKE '%7',
  CAST(n AS DECIMAL(20, 2)) / 7,
  ARRAY[s, SUBSTRING(s, 2, 3)]
FROM many WHERE id NOT BETWEEN 4000 AND 13000 AND (n <> 0 OR s IS NULL);
