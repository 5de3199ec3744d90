-- RAW, VARIANT and structured types, nested too: through edges and exchanges, as keys and as stored values.
-- The tables draw NULLs and each type's extremes often.

CREATE TABLE inserts (id INT, k INT,
  day_object RAW('java.time.LocalDate',
    'AFpvcmcuYXBhY2hlLmZsaW5rLmFwaS5jb21tb24udHlwZXV0aWxzLmJhc2UuTG9jYWxEYXRlU2VyaWFsaXplciRMb2NhbERhdGVTZXJpYWxpemVyU25hcHNob3QAAAAD'),
  doc VARIANT,
  docs ARRAY<VARIANT>,
  spot STRUCTURED<'example.Spot', x INT, label STRING, seen TIMESTAMP(9)>,
  boxed ROW<v VARIANT, s STRUCTURED<'example.Box', d DECIMAL(38, 1)>>,
  pt AS PROCTIME())
WITH ('connector' = 'generated', 'count' = '200', 'extremes' = 'true', 'distinct' = 'k:40');

-- Binary rows: a row and its retraction reach the job as bytes, not as objects.
CREATE TABLE changes WITH ('count' = '200', 'seed' = '2', 'retractions' = 'true', 'binary' = 'true') LIKE inserts;

-- query: through_a_filter
SELECT id, day_object, doc, docs, spot, boxed FROM inserts WHERE MOD(id, 7) <> 0;

-- query: changes_through_a_filter
SELECT id, day_object, doc, docs, spot, boxed FROM changes WHERE MOD(id, 7) <> 0;

-- query: stored_by_deduplication
SELECT k, id, day_object, doc, docs, spot, boxed
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM inserts) WHERE rn = 1;

-- query: stored_by_top_n
SELECT k, id, rn, day_object, doc, docs, spot, boxed
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) AS rn FROM inserts) WHERE rn <= 2;

-- query: all_in_one_group_key
SELECT day_object, doc, docs, spot, boxed, COUNT(*), SUM(id) FROM changes
GROUP BY day_object, doc, docs, spot, boxed;

SET 'parallelism.default' = '3';

-- query: stored_by_a_join_and_retracted
SELECT i.id, c.id, c.day_object, c.doc, c.docs, c.spot, c.boxed
FROM changes c LEFT JOIN inserts i ON c.id = i.id + 20;

-- query: each_as_a_group_key
SELECT 'day_object', COUNT(*), SUM(id) FROM changes GROUP BY day_object
UNION ALL SELECT 'doc', COUNT(*), SUM(id) FROM changes GROUP BY doc
UNION ALL SELECT 'docs', COUNT(*), SUM(id) FROM changes GROUP BY docs
UNION ALL SELECT 'spot', COUNT(*), SUM(id) FROM changes GROUP BY spot
UNION ALL SELECT 'boxed', COUNT(*), SUM(id) FROM changes GROUP BY boxed;

-- query: day_object_to_spot_as_join_keys
SELECT 'day_object', i.id, c.id FROM inserts i JOIN changes c ON i.day_object = c.day_object
UNION ALL SELECT 'spot', i.id, c.id FROM inserts i JOIN changes c ON i.spot = c.spot;
