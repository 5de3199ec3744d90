-- GROUP BY over seeded changelogs that span several batches. Small groups empty out and come back.

CREATE TABLE inserts (id INT, hot INT, k BIGINT, name STRING, tiny TINYINT, v INT, big BIGINT, f FLOAT, d DOUBLE,
  price DECIMAL(10, 2), wide DECIMAL(38, 4), flag BOOLEAN, seen TIMESTAMP(3))
WITH ('connector' = 'generated', 'count' = '5000', 'seed' = '11',
  'distinct' = 'hot:4,k:700,name:60,tiny:200,v:40,big:100000,f:300,d:300,price:900,wide:900,seen:50');

CREATE TABLE changes WITH ('count' = '5000', 'seed' = '12', 'retractions' = 'true') LIKE inserts;

-- Sums overflow, and floats meet NaN, infinities and both zeros.
CREATE TABLE extremes (id INT, k INT, tiny TINYINT, small SMALLINT, v INT, big BIGINT, f FLOAT, d DOUBLE, wide DECIMAL(38, 4))
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '13', 'retractions' = 'true', 'extremes' = 'true',
  'distinct' = 'k:200,f:30,d:30');

-- query: appended_numbers
SELECT k, COUNT(*), COUNT(v), SUM(tiny), SUM(v), SUM(f), SUM(d), SUM(price), AVG(big), AVG(d), AVG(wide) FROM inserts GROUP BY k;

-- query: retracted_numbers
SELECT k, COUNT(*), COUNT(v), SUM(tiny), SUM(v), SUM(f), SUM(d), SUM(price), AVG(big), AVG(d), AVG(wide) FROM changes GROUP BY k;

-- query: appended_extremes_rarely_change
SELECT name, MIN(v), MAX(d), MIN(price), MAX(seen), MAX(flag) FROM inserts GROUP BY name;

-- query: retracted_extremes
SELECT k, MIN(v), MAX(v), MIN(name), MAX(name), MAX(d), MIN(wide), MAX(seen) FROM changes GROUP BY k;

-- query: retracted_extremes_of_hot_keys
SELECT hot, MIN(big), MAX(big), MAX(name) FROM changes GROUP BY hot;

-- query: appended_distinct_with_filters
SELECT name, COUNT(DISTINCT v), COUNT(DISTINCT v) FILTER (WHERE flag), SUM(DISTINCT v) FILTER (WHERE hot > -8),
  AVG(DISTINCT price), COUNT(*) FILTER (WHERE flag)
FROM inserts GROUP BY name;

-- query: retracted_distinct_with_filters
SELECT name, COUNT(DISTINCT v), COUNT(DISTINCT v) FILTER (WHERE flag), SUM(DISTINCT v) FILTER (WHERE hot > -8),
  COUNT(DISTINCT flag), MAX(price) FILTER (WHERE flag)
FROM changes GROUP BY name;

-- query: select_distinct
SELECT DISTINCT name, v FROM changes;

-- query: no_key
SELECT COUNT(*), SUM(d), MIN(big), COUNT(DISTINCT name) FROM changes;

-- query: aggregate_of_an_aggregate
SELECT n, COUNT(*), MAX(total), SUM(total) FROM (SELECT k, COUNT(*) AS n, SUM(price) AS total FROM changes GROUP BY k) GROUP BY n;

-- query: overflowing_sums
SELECT k, SUM(tiny), SUM(small), SUM(v), SUM(big), SUM(wide), AVG(tiny), AVG(v), AVG(big), AVG(wide) FROM extremes GROUP BY k;

-- query: special_floats
SELECT k, SUM(f), SUM(d), AVG(d), MIN(f), MAX(f), MIN(d), MAX(d), COUNT(DISTINCT d) FROM extremes GROUP BY k;

SET 'table.exec.state.ttl' = '1 d';

-- query: unchanged_results_under_ttl
SELECT k, MIN(v), MAX(name), COUNT(DISTINCT flag), SUM(DISTINCT v) FILTER (WHERE flag) FROM changes GROUP BY k;

-- query: a_hint_of_zero_turns_ttl_off
SELECT /*+ STATE_TTL('inserts' = '0 s') */ name, MAX(v) FROM inserts GROUP BY name;

SET 'table.exec.state.ttl' = '0 ms';
SET 'parallelism.default' = '2';

-- query: parallel_composite_key
SELECT name, flag, hot, COUNT(*), SUM(wide), MIN(seen), COUNT(DISTINCT k) FROM changes GROUP BY name, flag, hot;

-- query: parallel_aggregate_of_an_aggregate
SELECT n, COUNT(*), MAX(total), SUM(total) FROM (SELECT k, COUNT(*) AS n, SUM(price) AS total FROM changes GROUP BY k) GROUP BY n;
