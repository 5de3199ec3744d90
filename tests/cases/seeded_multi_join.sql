-- Multi-way joins of seeded changelogs, with each layout of an input's state. Keys may be NULL, and rows repeat.
-- After any restore, Flink's heap backend finds no row to retract.
SET 'state.backend.type' = 'rocksdb';
SET 'table.optimizer.multi-join.enabled' = 'true';

CREATE TABLE a (k INT, tag STRING, v INT)
WITH ('connector' = 'generated', 'count' = '400', 'seed' = '41', 'distinct' = 'k:25,tag:3,v:6', 'retractions' = 'true');
CREATE TABLE b (k INT, tag STRING, price DECIMAL(38, 2))
WITH ('connector' = 'generated', 'count' = '400', 'seed' = '42', 'distinct' = 'k:25,tag:3,price:4', 'retractions' = 'true');
CREATE TABLE c (id INT NOT NULL, k INT, tag STRING, v INT)
WITH ('connector' = 'generated', 'count' = '120', 'seed' = '43', 'distinct' = 'k:25,tag:3,v:6');

CREATE TEMPORARY VIEW by_key AS SELECT k, COUNT(*) AS n FROM c GROUP BY k;
CREATE TEMPORARY VIEW by_key_and_tag AS SELECT k, tag, MAX(v) AS top FROM c GROUP BY k, tag;

-- query: inner_joins_over_retractions
SELECT a.k, a.v, b.price, c.id FROM a JOIN b ON a.k = b.k AND a.tag = b.tag JOIN c ON b.k = c.k AND c.v > a.v;

-- query: left_joins_over_changes
SELECT c.id, a.v, b.tag, b.price FROM c LEFT JOIN a ON c.k = a.k AND a.v <> c.v LEFT JOIN b ON a.k = b.k AND a.tag = b.tag;

-- query: unique_keys_within_and_beyond_join_keys
SELECT t.k, t.tag, t.top, n.n, u.tag, u.top FROM by_key_and_tag t LEFT JOIN by_key n ON t.k = n.k AND n.n > 3
JOIN by_key_and_tag u ON t.k = u.k AND u.top >= t.top;

-- The last conditions see padding in a column that is declared NOT NULL.
-- query: comparison_with_padding
SELECT n.k, x.id, y.id FROM by_key n LEFT JOIN c x ON n.k = x.k AND x.id < 20 LEFT JOIN c y ON n.k = y.k AND y.id > x.id + 60;

-- query: condition_on_a_padded_row
-- not-on-1.20: without multi-way joins, nothing falls back
-- fallback: a NOT NULL column that a left join pads
SELECT n.k, x.id, y.id FROM by_key n LEFT JOIN c x ON n.k = x.k AND x.id < 20 LEFT JOIN c y ON n.k = y.k AND (x.id IS NULL OR y.id > x.id + 60);

-- query: two_inputs_under_a_ttl_hint
SELECT /*+ STATE_TTL('c' = '1d', 'a' = '12h') */ c.id, a.tag FROM c LEFT JOIN a ON c.k = a.k AND c.v = a.v;
