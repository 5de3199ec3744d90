-- Plans in which rows and batches meet awkwardly.

CREATE TABLE a (id INT, k INT, name STRING, v BIGINT)
WITH ('connector' = 'generated', 'count' = '3000', 'distinct' = 'k:50,name:200,v:1000');

CREATE TABLE b WITH ('count' = '1500', 'seed' = '2', 'retractions' = 'true') LIKE a;

CREATE TABLE keys (k INT) WITH ('connector' = 'generated', 'count' = '2500', 'distinct' = 'k:300');

CREATE TABLE nothing (k INT) WITH ('connector' = 'generated', 'count' = '0');

CREATE TABLE timed (id INT, k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'disorder-millis' = '900', 'rows-per-watermark' = '0');

-- query: source_into_a_hash_exchange
SELECT k, COUNT(*) FROM keys GROUP BY k;

-- query: source_into_a_singleton_exchange
SELECT SUM(k), COUNT(k) FROM keys;

-- query: rows_without_columns
SELECT COUNT(*) FROM (SELECT k FROM keys WHERE k > 100);

-- query: only_constants
SELECT 1, 'a', CAST(NULL AS INT) FROM b WHERE k <> 3;

-- query: filter_drops_every_row
SELECT k, COUNT(*) FROM a WHERE v > 1000000 GROUP BY k;

-- query: empty_source_beside_a_full_one
SELECT keys.k, nothing.k FROM keys LEFT JOIN nothing ON keys.k = nothing.k;

-- query: one_column_twice
SELECT name, name, k, COUNT(*), MAX(name) FROM b GROUP BY name, k;

-- query: values_straight_into_a_cross_join
SELECT a.id, o.n FROM a, (VALUES (1), (2)) AS o(n);

-- query: union_of_rows_and_batches_into_a_sink
SELECT k FROM keys UNION ALL SELECT k + 1000 FROM a;

-- query: union_of_rows_and_batches_into_a_calc
SELECT k * 2 FROM (SELECT k FROM keys UNION ALL SELECT k + 1000 FROM b) WHERE k <> 7;

SET 'parallelism.default' = '3';

-- query: parallel_source_into_a_hash_exchange
SELECT k, COUNT(*) FROM keys GROUP BY k;

-- query: parallel_sources_straight_into_a_join
SELECT * FROM a JOIN b ON a.v = b.v;

-- query: parallel_self_join_on_different_keys
SELECT l.id, r.id FROM b l JOIN b r ON l.k = r.id;

-- query: one_source_two_keys_and_plain_rows
SELECT k, CAST(NULL AS STRING), COUNT(*) FROM a GROUP BY k
UNION ALL SELECT CAST(NULL AS INT), name, SUM(v) FROM a GROUP BY name
UNION ALL SELECT k, name, v FROM a;

-- query: one_aggregate_feeds_two_keys
WITH totals AS (SELECT k, name, COUNT(*) AS n FROM b GROUP BY k, name)
SELECT CAST(k AS STRING), SUM(n) FROM totals GROUP BY k UNION ALL SELECT name, MAX(n) FROM totals GROUP BY name;

-- query: union_of_rows_and_batches_into_a_hash_exchange
SELECT k, COUNT(*) FROM (SELECT k FROM keys UNION ALL SELECT k + 10 FROM b UNION ALL SELECT k FROM keys) GROUP BY k;

-- query: union_of_a_stream_with_itself
WITH counts AS (SELECT k, COUNT(*) AS n FROM keys GROUP BY k)
SELECT n, COUNT(*) FROM (SELECT * FROM counts UNION ALL SELECT * FROM counts) GROUP BY n;

-- query: hash_exchange_then_singleton_exchange
SELECT COUNT(*), MAX(n), MIN(n) FROM (SELECT name, COUNT(*) AS n FROM b GROUP BY name);

-- query: watermark_assigner_into_a_hash_exchange
SELECT k, id, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC, id) AS rn FROM timed) WHERE rn <= 2;

SET 'pipeline.object-reuse' = 'true';

-- query: fan_out_with_object_reuse
SELECT k, CAST(NULL AS STRING), COUNT(*) FROM b GROUP BY k
UNION ALL SELECT CAST(NULL AS INT), name, SUM(v) FROM b GROUP BY name
UNION ALL SELECT k, name, v FROM b WHERE v <> 3;

SET 'pipeline.operator-chaining.enabled' = 'false';

-- query: fan_out_without_chaining
SELECT k, CAST(NULL AS STRING), COUNT(*) FROM b GROUP BY k
UNION ALL SELECT CAST(NULL AS INT), name, SUM(v) FROM b GROUP BY name
UNION ALL SELECT k, name, v FROM b WHERE v <> 3;

SET 'pipeline.operator-chaining.enabled' = 'true';
SET 'pipeline.max-parallelism' = '1009';

-- query: key_groups_beyond_one_byte
SELECT name, k, COUNT(*), MAX(v) FROM b GROUP BY name, k;

SET 'execution.checkpointing.interval' = '1 d';
SET 'execution.checkpointing.unaligned.enabled' = 'true';
-- On stock Flink 2.3 the job's last checkpoint may not come before that interval is over.
SET 'execution.checkpointing.checkpoints-after-tasks-finish' = 'false';

-- query: unaligned_checkpoints
SELECT a.id, t.n FROM a JOIN (SELECT k, COUNT(*) AS n FROM b GROUP BY k) t ON a.k = t.k;
