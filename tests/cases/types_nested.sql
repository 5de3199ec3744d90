-- Arrays, maps, multisets and rows, within each other too: through edges and exchanges, as keys and as stored values.
-- The tables draw NULLs and each type's extremes often.

CREATE TABLE inserts (id INT, k INT,
  ints ARRAY<INT>,
  dense ARRAY<SMALLINT NOT NULL>,
  reals ARRAY<DOUBLE>,
  texts ARRAY<STRING>,
  wide ARRAY<DECIMAL(38, 2)>,
  grid ARRAY<ARRAY<TIMESTAMP(9)>>,
  dict MAP<STRING, BIGINT>,
  bag MULTISET<STRING>,
  pair ROW<d DECIMAL(38, 0), t TIMESTAMP(9), s STRING>,
  deep ROW<a ARRAY<ROW<b BOOLEAN, f FLOAT>>, m MAP<INT, ROW<x BYTES, y DATE>>>,
  pt AS PROCTIME())
WITH ('connector' = 'generated', 'count' = '200', 'extremes' = 'true', 'distinct' = 'k:40');

-- Binary rows: a row and its retraction reach the job as bytes, not as objects.
CREATE TABLE changes WITH ('count' = '200', 'seed' = '2', 'retractions' = 'true', 'binary' = 'true') LIKE inserts;

-- query: through_a_filter
SELECT id, ints, dense, reals, texts, wide, grid, dict, bag, pair, deep FROM inserts WHERE MOD(id, 7) <> 0;

-- query: changes_through_a_filter
SELECT id, ints, dense, reals, texts, wide, grid, dict, bag, pair, deep FROM changes WHERE MOD(id, 7) <> 0;

-- query: stored_by_deduplication
SELECT k, id, ints, dense, reals, texts, wide, grid, dict, bag, pair, deep
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM inserts) WHERE rn = 1;

-- query: stored_by_top_n
SELECT k, id, rn, ints, dense, reals, texts, wide, grid, dict, bag, pair, deep
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) AS rn FROM inserts) WHERE rn <= 2;

-- query: all_in_one_group_key
SELECT ints, dense, reals, texts, wide, grid, dict, bag, pair, deep, COUNT(*), SUM(id) FROM changes
GROUP BY ints, dense, reals, texts, wide, grid, dict, bag, pair, deep;

SET 'parallelism.default' = '3';

-- query: stored_by_a_join_and_retracted
SELECT i.id, c.id, c.ints, c.dense, c.reals, c.texts, c.wide, c.grid, c.dict, c.bag, c.pair, c.deep
FROM changes c LEFT JOIN inserts i ON c.id = i.id + 20;

-- query: each_as_a_group_key
SELECT 'ints', COUNT(*), SUM(id) FROM changes GROUP BY ints
UNION ALL SELECT 'dense', COUNT(*), SUM(id) FROM changes GROUP BY dense
UNION ALL SELECT 'reals', COUNT(*), SUM(id) FROM changes GROUP BY reals
UNION ALL SELECT 'texts', COUNT(*), SUM(id) FROM changes GROUP BY texts
UNION ALL SELECT 'wide', COUNT(*), SUM(id) FROM changes GROUP BY wide
UNION ALL SELECT 'grid', COUNT(*), SUM(id) FROM changes GROUP BY grid
UNION ALL SELECT 'dict', COUNT(*), SUM(id) FROM changes GROUP BY dict
UNION ALL SELECT 'bag', COUNT(*), SUM(id) FROM changes GROUP BY bag
UNION ALL SELECT 'pair', COUNT(*), SUM(id) FROM changes GROUP BY pair
UNION ALL SELECT 'deep', COUNT(*), SUM(id) FROM changes GROUP BY deep;

-- query: ints_to_wide_as_join_keys
SELECT 'ints', i.id, c.id FROM inserts i JOIN changes c ON i.ints = c.ints
UNION ALL SELECT 'dense', i.id, c.id FROM inserts i JOIN changes c ON i.dense = c.dense
UNION ALL SELECT 'reals', i.id, c.id FROM inserts i JOIN changes c ON i.reals = c.reals
UNION ALL SELECT 'texts', i.id, c.id FROM inserts i JOIN changes c ON i.texts = c.texts
UNION ALL SELECT 'wide', i.id, c.id FROM inserts i JOIN changes c ON i.wide = c.wide;

-- query: grid_to_deep_as_join_keys
SELECT 'grid', i.id, c.id FROM inserts i JOIN changes c ON i.grid = c.grid
UNION ALL SELECT 'dict', i.id, c.id FROM inserts i JOIN changes c ON i.dict = c.dict
UNION ALL SELECT 'bag', i.id, c.id FROM inserts i JOIN changes c ON i.bag = c.bag
UNION ALL SELECT 'pair', i.id, c.id FROM inserts i JOIN changes c ON i.pair = c.pair
UNION ALL SELECT 'deep', i.id, c.id FROM inserts i JOIN changes c ON i.deep = c.deep;
