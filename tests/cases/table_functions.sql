-- UNNEST, user table functions, asynchronous functions and VALUES.

CREATE TEMPORARY FUNCTION words AS 'millrace.tests.cases.Udfs$Words';
CREATE TEMPORARY FUNCTION async_length AS 'millrace.tests.cases.Udfs$AsyncLength';

CREATE TABLE docs (id INT, body STRING, tags ARRAY<STRING>, attrs MAP<STRING, INT>, parts ARRAY<ROW<sku STRING, n INT>>,
  grid ARRAY<ARRAY<INT>>)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "body": "to be or not to be", "tags": ["a", null, "a"], "attrs": {"w": 1, "h": null}, "parts": [{"sku": "p", "n": 2}, {"sku": null, "n": null}], "grid": [[1, 2], [], [3]]}
{"id": 2, "body": "", "tags": [], "attrs": {}, "parts": [], "grid": []}
{"id": 3, "body": null, "tags": null, "attrs": null, "parts": null, "grid": null}
{"id": 4, "body": "  größe  😀 be ", "tags": ["日本", ""], "attrs": {"ß": -3}, "parts": [{"sku": "q", "n": 1}], "grid": [null, [null, 4]]}
{"id": 5, "body": "solo", "tags": ["b"], "attrs": {"w": 7}, "parts": [{"sku": "p", "n": 5}], "grid": [[5]]}
');

CREATE TABLE edits (id INT, body STRING, tags ARRAY<STRING>)
WITH ('connector' = 'inline', 'rows' = '
+I {"id": 1, "body": "red fish", "tags": ["x", "y"]}
+I {"id": 2, "body": "blue fish", "tags": ["y", "y"]}
-U {"id": 1, "body": "red fish", "tags": ["x", "y"]}
+U {"id": 1, "body": "", "tags": []}
+I {"id": 3, "body": "red red", "tags": ["z"]}
-D {"id": 2, "body": "blue fish", "tags": ["y", "y"]}
');

-- query: unnest_array_with_null_elements
SELECT id, tag FROM docs CROSS JOIN UNNEST(tags) AS t (tag);

-- query: unnest_left_join_keeps_empty_and_null
SELECT id, tag FROM docs LEFT JOIN UNNEST(tags) AS t (tag) ON TRUE;

-- query: unnest_map compare=bag
SELECT id, k, v FROM docs, UNNEST(attrs) AS t (k, v);

-- query: unnest_rows_with_filter
SELECT id, sku, n FROM docs, UNNEST(parts) AS t (sku, n) WHERE n IS NULL OR n > 1;

-- query: unnest_twice_with_ordinality
SELECT id, i, j, cell FROM docs CROSS JOIN UNNEST(grid) WITH ORDINALITY AS r (cells, i)
CROSS JOIN UNNEST(cells) WITH ORDINALITY AS c (cell, j);

-- query: unnest_keeps_the_kind_of_change
SELECT id, tag FROM edits, UNNEST(tags) AS t (tag);

-- query: unnest_multiset_from_collect compare=final
-- jvm
SELECT odd, tag FROM (SELECT MOD(id, 2) AS odd, COLLECT(tags[1]) AS firsts FROM docs GROUP BY MOD(id, 2)), UNNEST(firsts) AS t (tag);

-- query: lateral_inner_with_filter
-- jvm
SELECT id, word, place FROM docs, LATERAL TABLE(words(body)) WHERE word <> 'or' AND place <> id;

-- query: lateral_left_pads_with_nulls
-- jvm
SELECT id, word, place FROM docs LEFT JOIN LATERAL TABLE(words(UPPER(body))) ON TRUE;

-- query: lateral_word_count_over_retractions
-- jvm
SELECT word, COUNT(*), MAX(place) FROM edits, LATERAL TABLE(words(body)) GROUP BY word;

-- query: async_scalar_in_select_and_where
-- jvm
SELECT id, async_length(body), async_length(tags[1]) + 1 FROM docs WHERE async_length(body) IS NULL OR async_length(body) > 0;

-- query: async_scalar_over_retractions
-- jvm
SELECT id, async_length(body) FROM edits;

-- query: values_with_mixed_types_then_aggregate
SELECT k, SUM(v), COUNT(*) FROM (VALUES ('a', 1), ('b', 2), ('a', -3), ('é', 4), ('b', 2147483648)) AS t (k, v) GROUP BY k;
