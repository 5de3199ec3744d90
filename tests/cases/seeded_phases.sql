-- Aggregates under mini-batch that have views, run in the JVM, or are split by their distinct values.

CREATE TEMPORARY FUNCTION weighted_avg AS 'millrace.tests.cases.Udfs$WeightedAvg';
CREATE TEMPORARY FUNCTION census AS 'millrace.tests.cases.Udfs$Census';

CREATE TABLE events (id INT, k INT, hot INT, name STRING, v INT, big BIGINT, price DECIMAL(20, 2), ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '74', 'distinct' = 'k:60,hot:4,name:30,v:40,big:900', 'rows-per-watermark' = '40');

CREATE TABLE changes (k INT, hot INT, name STRING, v INT, price DECIMAL(20, 2))
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '75', 'retractions' = 'true', 'distinct' = 'k:300,hot:4,name:30,v:40');

CREATE TABLE extremes (flag BOOLEAN, tiny TINYINT, small SMALLINT, v INT, big BIGINT, f FLOAT, d DOUBLE, price DECIMAL(18, 2),
  wide DECIMAL(38, 4), name STRING, `day` DATE, clock TIME, at3 TIMESTAMP(3), at9 TIMESTAMP(9))
WITH ('connector' = 'generated', 'count' = '500', 'seed' = '76', 'extremes' = 'true', 'distinct' = 'f:40,d:40,price:60,wide:60,name:90');

CREATE VIEW latest AS
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM events) WHERE rn = 1;

-- query: hash_codes_for_buckets
SELECT HASH_CODE(flag), HASH_CODE(tiny), HASH_CODE(small), HASH_CODE(v), HASH_CODE(big), HASH_CODE(f), HASH_CODE(d), HASH_CODE(price),
  HASH_CODE(wide), HASH_CODE(name), HASH_CODE(`day`), HASH_CODE(clock), HASH_CODE(at3), HASH_CODE(at9)
FROM extremes;

-- The clock's first interval never ends, so bundles do not depend on timing.
SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '100000 d';
SET 'table.exec.mini-batch.size' = '40';
SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: one_phase_in_the_jvm compare=bag
-- jvm: weighted_avg
-- no-restore: a barrier ends a bundle
SELECT k, LISTAGG(DISTINCT name), FIRST_VALUE(v), MAX(price), weighted_avg(CAST(v AS BIGINT), 1) FROM changes GROUP BY k;

-- query: one_phase_with_a_users_views
-- jvm: census
SELECT hot, census(CAST(v AS BIGINT)), COUNT(DISTINCT name) FROM events GROUP BY hot;

SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';

-- query: two_phases_with_views
SELECT k, COUNT(DISTINCT name), COUNT(DISTINCT name) FILTER (WHERE hot > 0), SUM(DISTINCT v), MIN(price), MAX(name) FROM changes GROUP BY k;

-- query: two_phases_in_the_jvm
-- jvm: weighted_avg
SELECT k, weighted_avg(CAST(v AS BIGINT), hot), COUNT(DISTINCT name), MAX(name) FROM changes GROUP BY k;

SET 'table.optimizer.distinct-agg.split.enabled' = 'true';
SET 'table.optimizer.distinct-agg.split.bucket-num' = '8';

-- query: split_by_three_fields
SELECT hot, MAX(name), COUNT(*), COUNT(DISTINCT big), COUNT(DISTINCT big) FILTER (WHERE v > 0), COUNT(DISTINCT price), SUM(v)
FROM events GROUP BY hot;

-- query: split_over_retractions
SELECT k, COUNT(DISTINCT name), SUM(DISTINCT v), MIN(price) FROM changes GROUP BY k;

SET 'table.exec.state.ttl' = '1 d';

-- The sums are of whole numbers, so their order does not matter.
-- query: split_in_the_jvm
-- jvm: SUM(DISTINCT
SELECT hot, SUM(DISTINCT CAST(v AS DOUBLE)), COUNT(DISTINCT name), MAX(name), COUNT(*) FROM changes GROUP BY hot;

-- Only watermarks end these bundles, so the order of the keys in one decides nothing.
SET 'table.exec.state.ttl' = '0 ms';
SET 'table.exec.mini-batch.allow-latency' = '700 ms';
SET 'table.exec.mini-batch.size' = '100000';

-- query: every_change_of_a_split compare=bag
-- no-restore: a barrier ends a bundle
SELECT name, COUNT(DISTINCT hot), COUNT(*) FROM latest GROUP BY name;

-- query: every_change_of_a_split_without_keys compare=bag
-- no-restore: a barrier ends a bundle
SELECT COUNT(DISTINCT name), MAX(big) FROM latest;

-- COLLECT keeps a count of 0 that a merge gives, so even its last result shows where bundles end.
-- query: every_change_of_two_phases_in_the_jvm compare=bag
-- jvm: weighted_avg
-- no-restore: a barrier ends a bundle
SELECT name, COLLECT(hot), weighted_avg(CAST(hot AS BIGINT), 1), MIN(hot) FROM latest GROUP BY name;
