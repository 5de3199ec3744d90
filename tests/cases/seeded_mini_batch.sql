-- Mini-batch over seeded rows. The clock's first interval never ends, so bundles do not depend on timing.

CREATE TABLE events (id INT, k INT, hot INT, name STRING, v INT, ratio DOUBLE, price DECIMAL(20, 2), ts TIMESTAMP(3), pt AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '71', 'distinct' = 'k:60,hot:4,name:30,v:40', 'disorder-millis' = '900', 'rows-per-watermark' = '40');

CREATE TABLE changes (k INT, hot INT, name STRING, v INT, price DECIMAL(20, 2))
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '72', 'retractions' = 'true', 'distinct' = 'k:300,hot:4,name:30,v:40');

CREATE TABLE keyed (id INT, name STRING, v INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '73', 'retractions' = 'true', 'distinct' = 'name:2,v:3');

SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '100000 d';
SET 'table.exec.mini-batch.size' = '40';
SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: one_phase compare=bag
-- no-restore: a barrier ends a bundle
SELECT k, SUM(price), MAX(name), MIN(v), COUNT(DISTINCT hot), MAX(CAST(v AS DOUBLE)) FROM changes GROUP BY k;

-- query: last_to_arrive compare=bag
-- no-restore: a barrier ends a bundle
SELECT id, k, name FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM events) WHERE rn = 1;

-- query: first_to_arrive
SELECT id, k, name FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k, hot ORDER BY pt) AS rn FROM events) WHERE rn = 1;

SET 'table.exec.source.cdc-events-duplicate' = 'true';

-- query: normalize_with_a_filter compare=bag
-- no-restore: a barrier ends a bundle
SELECT id, name FROM keyed WHERE v IS NULL OR name IS NULL;

SET 'table.exec.source.cdc-events-duplicate' = 'false';

-- Every local bundle has all four keys, so their order does not decide where a global one ends.
SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';

-- query: two_phases_of_hot_keys compare=bag
-- no-restore: a barrier ends a bundle
SELECT hot, COUNT(name), SUM(ratio), AVG(price) FILTER (WHERE k > 0), MAX(name) FROM events GROUP BY hot;

-- query: two_phases_over_retractions
SELECT k, COUNT(name), SUM(price), AVG(v) FILTER (WHERE hot > 0) FROM changes GROUP BY k;

-- These need watermarks, which then end bundles too.
SET 'table.exec.mini-batch.allow-latency' = '700 ms';
SET 'table.exec.mini-batch.size' = '55';

-- query: earliest_with_every_change compare=bag
SELECT id, k, name FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k, name ORDER BY ts) AS rn FROM events) WHERE rn = 1;

SET 'table.exec.deduplicate.mini-batch.compact-changes-enabled' = 'true';

-- query: latest_with_compact_changes compare=bag
-- no-restore: a barrier ends a bundle
SELECT id, k, name FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM events) WHERE rn = 1;
