-- Changelog normalization and grouping sets over a seeded changelog, in which many updates change nothing.

CREATE TEMPORARY FUNCTION mask AS 'millrace.tests.cases.Udfs$Mask';

CREATE TABLE keyed (id INT, name STRING, v INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '61', 'retractions' = 'true', 'distinct' = 'name:2,v:3');

CREATE TABLE wide (k INT, price DECIMAL(38, 2), moment TIMESTAMP(9), pair ROW<a INT, b STRING>, tags ARRAY<INT>, v INT)
WITH ('connector' = 'generated', 'count' = '1500', 'seed' = '62', 'retractions' = 'true', 'distinct' = 'k:3,price:3,moment:3,pair:3,tags:3');

-- query: cube_over_retractions
SELECT k, price, moment, GROUPING(k, moment), COUNT(*), MAX(v) FROM wide GROUP BY CUBE (k, price, moment);

-- query: grouping_sets_of_nested_values
SELECT pair, tags, SUM(v), COUNT(DISTINCT k) FROM wide GROUP BY GROUPING SETS ((pair), (tags), (pair, tags), ());

SET 'table.exec.source.cdc-events-duplicate' = 'true';

-- query: normalize
SELECT * FROM keyed;

-- query: normalize_with_a_filter
SELECT id, name FROM keyed WHERE v IS NULL OR name IS NULL;

-- query: normalize_with_a_function_in_the_filter
-- jvm
SELECT * FROM keyed WHERE mask(name) IS NOT NULL AND v IS NOT NULL;

SET 'table.exec.state.ttl' = '1 h';

-- query: normalize_under_a_ttl_repeats_rows
SELECT * FROM keyed WHERE v IS NOT NULL;
