-- GROUP BY with functions that run in the JVM over native state, on changelogs that span several batches.

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION top_count AS 'millrace.tests.cases.Udfs$TopCount';
CREATE TEMPORARY FUNCTION census AS 'millrace.tests.cases.Udfs$Census';
CREATE TEMPORARY FUNCTION thinned AS 'millrace.tests.cases.Udfs$Thinned';
CREATE TEMPORARY FUNCTION span AS 'millrace.tests.cases.Udfs$Span';

CREATE TABLE inserts (id INT, hot INT, k BIGINT, name STRING, v INT, big BIGINT, d DOUBLE, wide DECIMAL(38, 4),
  flag BOOLEAN, seen TIMESTAMP(9), point ROW<x INT, tag STRING>)
WITH ('connector' = 'generated', 'count' = '2500', 'seed' = '21',
  'distinct' = 'hot:3,k:300,name:40,v:30,big:900,d:50,wide:20,seen:20');

CREATE TABLE changes WITH ('seed' = '22', 'retractions' = 'true') LIKE inserts;

-- The hot keys' maps are several pages long.
-- query: every_method_of_a_map_view
-- jvm: GroupAggregate: census(big)
SELECT hot, census(big) FROM changes GROUP BY hot;

-- query: list_view_keeps_its_order
-- jvm: GroupAggregate: thinned(name)
SELECT v, thinned(name) FROM changes GROUP BY v;

-- Groups empty out, and must come back without their old views.
-- query: beside_built_ins_with_distinct_and_filters
-- jvm: GroupAggregate: census(DISTINCT big) FILTER
SELECT k, census(DISTINCT big) FILTER (WHERE flag), census(DISTINCT big), thinned(DISTINCT name), COUNT(DISTINCT name),
  weighted_avg(DISTINCT big, v), MAX(name), MIN(wide), SUM(wide), AVG(d) FILTER (WHERE flag)
FROM changes GROUP BY k;

-- query: raw_accumulator_and_an_unread_key
-- jvm: GroupAggregate: span(v)
SELECT s.high - s.low FROM (SELECT name, seen, span(v) AS s FROM changes GROUP BY name, seen);

-- query: no_key_and_several_arguments
-- jvm: GroupAggregate: weighted_avg(DISTINCT big, v)
SELECT weighted_avg(DISTINCT big, v), COUNT(DISTINCT wide), COUNT(DISTINCT seen), COUNT(DISTINCT d) FROM changes;

-- query: collections_of_nested_values
-- jvm: GroupAggregate: ARRAY_AGG(point)
SELECT k, ARRAY_AGG(point), ARRAY_AGG(seen), COLLECT(point), COLLECT(wide), LISTAGG(name) FROM changes GROUP BY k;

-- A batch's results are too large for one call.
-- query: long_results
-- jvm: GroupAggregate: top_count(name)
SELECT CHAR_LENGTH(names), SUBSTRING(names, -30), n FROM (SELECT LISTAGG(name) AS names, top_count(name) AS n FROM inserts);

-- query: feeds_an_aggregate
-- jvm: GroupAggregate: top_count(name)
SELECT n, COUNT(*) FROM (SELECT k, top_count(name) AS n, LAST_VALUE(v) AS latest FROM inserts GROUP BY k)
WHERE latest > 0 GROUP BY n;

SET 'table.exec.state.ttl' = '1 d';

-- Under a TTL, setValue on an entry does not reach the map.
-- query: views_under_ttl
-- jvm: GroupAggregate: census(big)
SELECT v, census(big), thinned(name), COUNT(DISTINCT name) FROM inserts GROUP BY v;
