-- Booleans, numbers, strings and bytes: through edges and exchanges, as keys and as stored values.
-- The tables draw NULLs and each type's extremes often.

CREATE TABLE inserts (id INT, k INT,
  bool BOOLEAN,
  i8 TINYINT,
  i16 SMALLINT,
  i32 INT,
  i64 BIGINT,
  f32 FLOAT,
  f64 DOUBLE,
  dec18 DECIMAL(18, 4),
  dec38 DECIMAL(38, 10),
  str STRING,
  chars CHAR(3),
  bin BYTES,
  fixed BINARY(3),
  pt AS PROCTIME())
WITH ('connector' = 'generated', 'count' = '200', 'extremes' = 'true', 'distinct' = 'k:40');

-- Binary rows: a row and its retraction reach the job as bytes, not as objects.
CREATE TABLE changes WITH ('count' = '200', 'seed' = '2', 'retractions' = 'true', 'binary' = 'true') LIKE inserts;

-- query: through_a_filter
SELECT id, bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed FROM inserts WHERE MOD(id, 7) <>
  0;

-- query: changes_through_a_filter
SELECT id, bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed FROM changes WHERE MOD(id, 7) <>
  0;

-- query: stored_by_deduplication
SELECT k, id, bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM inserts) WHERE rn = 1;

-- query: stored_by_top_n
SELECT k, id, rn, bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) AS rn FROM inserts) WHERE rn <= 2;

-- query: all_in_one_group_key
SELECT bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed, COUNT(*), SUM(id) FROM changes
GROUP BY bool, i8, i16, i32, i64, f32, f64, dec18, dec38, str, chars, bin, fixed;

-- query: counted_distinctly
SELECT MOD(id, 3), COUNT(DISTINCT bool), COUNT(DISTINCT i8), COUNT(DISTINCT i16), COUNT(DISTINCT i32),
  COUNT(DISTINCT i64), COUNT(DISTINCT f32), COUNT(DISTINCT f64), COUNT(DISTINCT dec18), COUNT(DISTINCT dec38),
  COUNT(DISTINCT str), COUNT(DISTINCT chars)
FROM changes GROUP BY MOD(id, 3);

-- query: extremes_of_inserts
SELECT k, MIN(bool), MAX(bool), MIN(i8), MAX(i8), MIN(i16), MAX(i16), MIN(i32), MAX(i32), MIN(i64), MAX(i64),
  MIN(f32), MAX(f32), MIN(f64), MAX(f64), MIN(dec18), MAX(dec18), MIN(dec38), MAX(dec38), MIN(str), MAX(str),
  MIN(chars), MAX(chars)
FROM inserts GROUP BY k;

-- query: extremes_of_changes
SELECT k, MIN(bool), MAX(bool), MIN(i8), MAX(i8), MIN(i16), MAX(i16), MIN(i32), MAX(i32), MIN(i64), MAX(i64),
  MIN(f32), MAX(f32), MIN(f64), MAX(f64), MIN(dec18), MAX(dec18), MIN(dec38), MAX(dec38), MIN(str), MAX(str),
  MIN(chars), MAX(chars)
FROM changes GROUP BY k;

SET 'parallelism.default' = '3';

-- query: stored_by_a_join_and_retracted
SELECT i.id, c.id, c.bool, c.i8, c.i16, c.i32, c.i64, c.f32, c.f64, c.dec18, c.dec38, c.str, c.chars, c.bin, c.fixed
FROM changes c LEFT JOIN inserts i ON c.id = i.id + 20;

-- query: each_as_a_group_key
SELECT 'bool', COUNT(*), SUM(id) FROM changes GROUP BY bool
UNION ALL SELECT 'i8', COUNT(*), SUM(id) FROM changes GROUP BY i8
UNION ALL SELECT 'i16', COUNT(*), SUM(id) FROM changes GROUP BY i16
UNION ALL SELECT 'i32', COUNT(*), SUM(id) FROM changes GROUP BY i32
UNION ALL SELECT 'i64', COUNT(*), SUM(id) FROM changes GROUP BY i64
UNION ALL SELECT 'f32', COUNT(*), SUM(id) FROM changes GROUP BY f32
UNION ALL SELECT 'f64', COUNT(*), SUM(id) FROM changes GROUP BY f64
UNION ALL SELECT 'dec18', COUNT(*), SUM(id) FROM changes GROUP BY dec18
UNION ALL SELECT 'dec38', COUNT(*), SUM(id) FROM changes GROUP BY dec38
UNION ALL SELECT 'str', COUNT(*), SUM(id) FROM changes GROUP BY str
UNION ALL SELECT 'chars', COUNT(*), SUM(id) FROM changes GROUP BY chars
UNION ALL SELECT 'bin', COUNT(*), SUM(id) FROM changes GROUP BY bin
UNION ALL SELECT 'fixed', COUNT(*), SUM(id) FROM changes GROUP BY fixed;

-- query: bool_to_i64_as_join_keys
SELECT 'bool', i.id, c.id FROM inserts i JOIN changes c ON i.bool = c.bool
UNION ALL SELECT 'i8', i.id, c.id FROM inserts i JOIN changes c ON i.i8 = c.i8
UNION ALL SELECT 'i16', i.id, c.id FROM inserts i JOIN changes c ON i.i16 = c.i16
UNION ALL SELECT 'i32', i.id, c.id FROM inserts i JOIN changes c ON i.i32 = c.i32
UNION ALL SELECT 'i64', i.id, c.id FROM inserts i JOIN changes c ON i.i64 = c.i64;

-- query: f32_to_str_as_join_keys
SELECT 'f32', i.id, c.id FROM inserts i JOIN changes c ON i.f32 = c.f32
UNION ALL SELECT 'f64', i.id, c.id FROM inserts i JOIN changes c ON i.f64 = c.f64
UNION ALL SELECT 'dec18', i.id, c.id FROM inserts i JOIN changes c ON i.dec18 = c.dec18
UNION ALL SELECT 'dec38', i.id, c.id FROM inserts i JOIN changes c ON i.dec38 = c.dec38
UNION ALL SELECT 'str', i.id, c.id FROM inserts i JOIN changes c ON i.str = c.str;

-- query: chars_to_fixed_as_join_keys
SELECT 'chars', i.id, c.id FROM inserts i JOIN changes c ON i.chars = c.chars
UNION ALL SELECT 'bin', i.id, c.id FROM inserts i JOIN changes c ON i.bin = c.bin
UNION ALL SELECT 'fixed', i.id, c.id FROM inserts i JOIN changes c ON i.fixed = c.fixed;
