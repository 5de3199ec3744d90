-- Scalar user functions among built-in expressions.

CREATE TEMPORARY FUNCTION mask AS 'millrace.tests.cases.Udfs$Mask';

CREATE TEMPORARY FUNCTION inverse AS 'millrace.tests.cases.Udfs$Inverse';

CREATE TEMPORARY FUNCTION describe_sale AS 'millrace.tests.cases.Udfs$Describe';

CREATE TEMPORARY FUNCTION async_length AS 'millrace.tests.cases.Udfs$AsyncLength';

CREATE TABLE sales (id INT, name STRING, n INT, l BIGINT, ts TIMESTAMP(3), amount DECIMAL(18, 4))
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "name": "alice", "n": 4, "l": 1299, "ts": "2024-02-29 23:59:59.999", "amount": "12.3456"}
{"id": 2, "name": "", "n": 0, "l": -199, "ts": "1969-12-31 23:00:00", "amount": "-0.0001"}
{"id": 3, "name": "a😀b", "n": -3, "l": 9223372036854775807, "ts": "0001-01-01 00:00:00", "amount": "99999999999999.9999"}
{"id": 4, "name": "😀é", "n": 2000, "l": -9223372036854775808, "ts": "9999-12-31 12:00:00", "amount": "0"}
{"id": 5, "name": null, "n": 0, "l": 99, "ts": null, "amount": "1"}
{"id": 6, "name": "Bob", "n": null, "l": null, "ts": "2024-01-01 07:00:00", "amount": null}
{"id": 7, "name": "x", "n": 1, "l": 100, "ts": "1582-10-10 01:00:00", "amount": "5"}
');

-- query: overloads_inside_expressions
-- jvm
-- Mask cuts row 3 inside a surrogate pair.
SELECT id,
  mask(name),
  mask(l),
  UPPER(mask(TRIM(name) || '!')),
  CHAR_LENGTH(mask(name)),
  mask(mask(name)),
  mask(l + 1) - 1,
  mask(CAST(n AS BIGINT))
FROM sales;

-- query: guards_keep_zero_away
-- jvm
SELECT id,
  CASE WHEN n <> 0 THEN inverse(n) END,
  IF(n = 0, -1, inverse(n)),
  n = 0 OR inverse(n) > 100,
  n <> 0 AND inverse(n) > 100,
  inverse(NULLIF(n, 0)),
  CASE WHEN n = 0 THEN 0 WHEN inverse(n) = 0 THEN 1 ELSE inverse(inverse(n)) END
FROM sales;

-- query: function_in_filter
-- jvm
SELECT id,
  inverse(n),
  inverse(n) + inverse(-n),
  name
FROM sales WHERE n <> 0 AND inverse(n) <> 0 AND mask(name) LIKE '%*';

-- query: row_result_and_its_fields
-- jvm
SELECT id,
  describe_sale(ts, amount),
  describe_sale(ts, amount).doubled * 2,
  describe_sale(ts + INTERVAL '1' HOUR, amount).hour_of_day,
  describe_sale(ts, 1.5).tags[1],
  describe_sale(ts, amount) IS NULL
FROM sales;

-- query: asynchronous_function
-- jvm
SELECT id,
  async_length(name),
  async_length(mask(name)) - CHAR_LENGTH(name),
  UPPER(name)
FROM sales WHERE async_length(name) <> 1 OR name IS NULL;

SET 'pipeline.global-job-parameters' = 'mask:##';

-- query: job_parameter_reaches_open
-- jvm
SELECT id,
  mask(name),
  CONCAT_WS('/', mask(name), mask(CAST(l AS STRING))),
  REPLACE(mask(name), '#', '')
FROM sales WHERE mask(name) <> 'x##';
