-- ORDER BY without a limit or a time attribute. Flink emits the rows when the input ends.
SET '__table.exec.sort.non-temporal.enabled__' = 'true';
-- For the exchange: Flink takes no savepoint where a sort's rows leave its chain.
SET 'pipeline.operator-chaining.enabled' = 'true';

CREATE TABLE edits (k INT, name STRING, v BIGINT, price DECIMAL(38, 2))
WITH ('connector' = 'generated', 'count' = '2000', 'seed' = '51', 'distinct' = 'k:7,name:9,v:5,price:4', 'retractions' = 'true');
CREATE TABLE draws (id INT, k INT, name STRING)
WITH ('connector' = 'generated', 'count' = '6000', 'seed' = '52', 'distinct' = 'k:7,name:300');
CREATE TABLE slips (v INT) WITH ('connector' = 'inline', 'rows' = '
{"v": 1}
-D {"v": 1}
-D {"v": 1}
');

-- query: copies_and_retractions compare=changelog
SELECT * FROM edits ORDER BY name DESC NULLS FIRST, price, k NULLS LAST, v DESC;

-- Rows that tie come in the order of Flink's HashMap.
-- query: ties compare=changelog
SELECT id, name, k FROM draws ORDER BY k DESC;

-- query: retraction_of_an_absent_row
SELECT v FROM slips ORDER BY v;
