-- NULLs where Flink's code has the type NOT NULL, and texts whose form differs from row to row.

CREATE TABLE t (id INT, k STRING, i INT, dense ARRAY<INT NOT NULL>, sparse ARRAY<INT>,
  pairs ARRAY<ROW<a INT NOT NULL, b STRING NOT NULL> NOT NULL>, loose ARRAY<ROW<a INT NOT NULL>>)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "k": "a", "i": 1, "dense": [1, 2], "sparse": [1], "pairs": [{"a": 1, "b": "x"}], "loose": [{"a": 1}]}
{"id": 2, "k": "z", "i": 3, "dense": [], "sparse": [], "pairs": [], "loose": [null]}
{"id": 3, "k": null, "i": null, "dense": null, "sparse": null, "pairs": null, "loose": null}
');

-- query: literal_collections
SELECT id, COALESCE(MAP['a', 1, 'b', 2][k], 0), ARRAY[10, 20][i] + 1, COALESCE(MAP['a', 'x'][k], 'none'),
  CASE WHEN id > 0 THEN ARRAY[1.5e0][i] END FROM t;

-- query: filter
SELECT id FROM t WHERE dense[2] < 5;

-- query: fields_of_elements
SELECT id, CAST(pairs[1].a AS BIGINT), pairs[1].a + i, UPPER(pairs[1].b), loose[1].a * 2 + i, ELEMENT(pairs).a + i FROM t;

-- query: outermost_and_null_tests
SELECT id, dense[9], dense[9] IS NULL, pairs[1].a, sparse[9], sparse[9] + 1, sparse[9] IS NULL FROM t;

CREATE TABLE missing (k INT, v INT NOT NULL, w INT) WITH ('connector' = 'inline', 'rows' = '
{"k": 1, "v": 5, "w": 1}
{"k": 1, "w": 1}
{"k": 1, "v": 7, "w": 1}
{"k": 2, "w": 1}
{"k": 2, "v": 3, "w": 1}
');

-- query: call_of_a_missing_value
SELECT k, ABS(v) + w FROM missing;

-- query: extremes_of_a_missing_value
SELECT k, MIN(v) + MAX(w), MAX(v) + MAX(w), COUNT(v) FROM missing GROUP BY k;

-- query: sums_of_a_missing_value
SELECT k, SUM(v) + MAX(w), AVG(v) + MAX(w) FROM missing GROUP BY k;

-- query: filtered_sums_of_a_missing_value
SELECT SUM(v) FILTER (WHERE k = 1), AVG(v) FILTER (WHERE k = 2), SUM(v), COUNT(v) FILTER (WHERE k = 1) FROM missing;

CREATE TABLE changing (k INT, v DOUBLE NOT NULL, d DECIMAL(5, 1) NOT NULL, w INT) WITH ('connector' = 'inline', 'rows' = '
+I {"k": 1, "v": 5, "d": 5, "w": 1}
+I {"k": 1, "w": 1}
+I {"k": 1, "v": 7, "d": 7, "w": 1}
-D {"k": 1, "w": 1}
-D {"k": 1, "v": 5, "d": 5, "w": 1}
');

-- query: retracted_sums_of_a_missing_value
SELECT k, SUM(v) + SUM(w), AVG(v) + SUM(w), SUM(d) + SUM(w) FROM changing GROUP BY k;

CREATE TABLE texts (id INT, s STRING, face STRING) WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "s": "～", "face": "😀"}
{"id": 2, "s": null, "face": "😀"}
{"id": 3, "s": "～", "face": "😀"}
');

-- query: order_of_mixed_forms
SELECT id, COALESCE(CONCAT(s, s), '～') < face, CASE WHEN id = 1 THEN CONCAT(s, s) ELSE s END < face,
  COALESCE(CONCAT(s, s), '～') BETWEEN 'a' AND '😀', CONCAT(s, s) < face, s < face, s || '!' < face FROM texts;

CREATE TABLE strict (id INT NOT NULL, f FLOAT NOT NULL, s STRING) WITH ('connector' = 'inline', 'rows' = '
{"id": 0, "f": 8.2E21, "s": ""}
{"id": 3, "f": 1.5, "s": "10:00:00"}
');

-- query: unequal_to_a_hidden_null
-- jvm
SELECT id, ARRAY_SORT(ARRAY[id, 1], 'a' NOT LIKE RPAD(CAST(id AS STRING), id - 2, '%')) <> ARRAY[1, 3] FROM strict;

-- query: overflow_before_a_failing_field
-- jvm
SELECT ROW(CAST(f AS DECIMAL(10, 0)), CAST(s AS TIME(0))) FROM strict;
