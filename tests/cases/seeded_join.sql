-- Regular joins over seeded changelogs, for each way in which Flink stores a side. Keys may be NULL.

CREATE TABLE appended (id INT, k INT, name STRING, v INT)
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '21', 'distinct' = 'k:600,name:3,v:30');

-- No unique key, and equal rows occur.
CREATE TABLE keyless (k INT, name STRING, v INT)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '22', 'retractions' = 'true', 'distinct' = 'k:400,name:3,v:4');

-- A unique key that is not the join key, unless the join is on id.
CREATE TABLE keyed (id INT, k INT, name STRING, v INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '23', 'retractions' = 'true', 'distinct' = 'k:400,name:3,v:30');

-- query: inner_of_inserts
SELECT * FROM appended l INNER JOIN appended r ON l.k = r.id AND l.name = r.name;

-- query: inner_keyless_with_keyed
SELECT * FROM keyless l INNER JOIN keyed r ON l.k = r.k AND l.v + 10 < r.v;

-- query: inner_on_the_unique_key
SELECT * FROM keyed l INNER JOIN keyless r ON l.id = r.k;

-- query: left_of_inserts
SELECT * FROM appended l LEFT JOIN appended r ON l.k = r.id AND l.name = r.name;

-- query: left_keyless_with_keyed
SELECT * FROM keyless l LEFT JOIN keyed r ON l.k = r.k AND l.v + 10 < r.v;

-- query: left_on_the_unique_key
SELECT * FROM keyed l LEFT JOIN keyless r ON l.id = r.k;

-- query: right_of_inserts
SELECT * FROM appended l RIGHT JOIN appended r ON l.k = r.id AND l.name = r.name;

-- query: right_keyless_with_keyed
SELECT * FROM keyless l RIGHT JOIN keyed r ON l.k = r.k AND l.v + 10 < r.v;

-- query: right_on_the_unique_key
SELECT * FROM keyed l RIGHT JOIN keyless r ON l.id = r.k;

-- query: full_of_inserts
SELECT * FROM appended l FULL JOIN appended r ON l.k = r.id AND l.name = r.name;

-- query: full_keyless_with_keyed
SELECT * FROM keyless l FULL JOIN keyed r ON l.k = r.k AND l.v + 10 < r.v;

-- query: full_on_the_unique_key
SELECT * FROM keyed l FULL JOIN keyless r ON l.id = r.k;

-- query: semi
SELECT * FROM keyed l WHERE EXISTS (SELECT * FROM keyless r WHERE l.k = r.k AND l.name <> r.name);

-- query: anti
SELECT * FROM keyless l WHERE NOT EXISTS (SELECT * FROM keyed r WHERE l.k = r.k AND l.name = r.name);

-- query: null_safe_key
SELECT * FROM keyless l LEFT JOIN keyed r ON l.name IS NOT DISTINCT FROM r.name AND l.k = r.k;

-- query: hot_keys
SELECT l.id, r.id FROM appended l JOIN keyed r ON l.name = r.name WHERE l.id <= 40;

-- query: no_equality
SELECT l.id, r.k FROM appended l JOIN keyless r ON l.k > r.k + 500 WHERE l.id <= 60;

SET 'parallelism.default' = '2';

-- query: parallel_three_tables
SELECT * FROM appended a LEFT JOIN keyed b ON a.k = b.id FULL JOIN keyless c ON b.k = c.k AND a.name = c.name;

-- query: parallel_aggregates_on_both_sides
SELECT * FROM (SELECT k, SUM(v) AS total FROM keyless GROUP BY k) l
FULL JOIN (SELECT k, MAX(v) AS top_v FROM keyed GROUP BY k) r ON l.k = r.k;
