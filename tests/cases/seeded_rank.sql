-- Append-only Top-N and deduplication over seeded rows with many ties and NULLs.

CREATE TABLE scores (id INT, k INT, hot STRING, v INT, name STRING, price DECIMAL(20, 2), d DOUBLE, ts TIMESTAMP(3),
  pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '4000', 'seed' = '31', 'distinct' = 'k:150,hot:3,v:25,name:40,price:5000,d:60',
  'disorder-millis' = '900', 'rows-per-watermark' = '1500');

-- query: top_5_with_ties
SELECT k, id, v, name, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS rn FROM scores) WHERE rn <= 5;

-- query: top_5_without_the_rank
SELECT k, id, v, name
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS rn FROM scores) WHERE rn <= 5;

-- query: top_1
SELECT k, id, v, name, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v, name DESC) AS rn FROM scores) WHERE rn = 1;

-- query: top_1_without_the_rank
SELECT k, id, price
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY price DESC) AS rn FROM scores) WHERE rn <= 1;

-- query: ranks_3_to_6
SELECT k, id, name, d, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY name DESC NULLS FIRST, d) AS rn FROM scores) WHERE rn BETWEEN 3 AND 6;

-- query: top_200_of_hot_keys
SELECT hot, id, price
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY hot ORDER BY price NULLS LAST) AS rn FROM scores) WHERE rn <= 200;

-- query: top_10_of_all
SELECT id, d, v, rn
FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY d DESC, v) AS rn FROM scores) WHERE rn <= 10;

-- query: first_by_arrival
SELECT k, name, id, price
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k, name ORDER BY pt) AS rn FROM scores) WHERE rn = 1;

-- query: last_by_arrival
SELECT k, id, name, price
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM scores) WHERE rn = 1;

-- query: first_by_event_time
SELECT k, id, name, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS rn FROM scores) WHERE rn = 1;

-- query: last_by_event_time
SELECT k, id, name, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM scores) WHERE rn = 1;

-- query: aggregate_of_last_rows compare=final
SELECT name, COUNT(*), SUM(v)
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt DESC) AS rn FROM scores) WHERE rn = 1 GROUP BY name;

SET 'parallelism.default' = '2';

-- query: parallel_top_3
SELECT name, hot, id, v, rn
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY name, hot ORDER BY v DESC) AS rn FROM scores) WHERE rn <= 3;

-- query: parallel_last_by_event_time
SELECT name, id, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY ts DESC) AS rn FROM scores) WHERE rn = 1;
