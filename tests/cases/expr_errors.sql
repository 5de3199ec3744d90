-- Each query fails at run time because of one row, and must fail with the same class of root exception.

CREATE TEMPORARY FUNCTION inverse AS 'millrace.tests.cases.Udfs$Inverse';

CREATE TABLE input (id INT, n INT, l BIGINT, m DECIMAL(10, 2), d DOUBLE, num STRING, flag STRING,
  day_text STRING, b64 STRING, j STRING, a ARRAY<INT>)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "n": 1, "l": 1, "m": "1.00", "d": "1.5", "num": "1", "flag": "true", "day_text": "2024-01-01", "b64": "YQ==", "j": "{\"a\": 1}", "a": [1]}
{"id": 2, "n": 2, "l": -1, "m": "-2.50", "d": "-2.5", "num": "-2", "flag": "no", "day_text": "2024-02-29", "b64": "", "j": "{\"a\": 2}", "a": []}
{"id": 3}
{"id": 4, "n": 0, "l": 0, "m": "0.00", "d": "NaN", "num": "2147483648", "flag": "maybe", "day_text": "2023-02-29", "b64": "!!!", "j": "{\"b\": 1}", "a": [1, 2]}
{"id": 5, "n": 5, "l": 5, "m": "5.00", "d": "5.0", "num": "5", "flag": "0", "day_text": "1970-01-01", "b64": "YWI=", "j": "{\"a\": 5}", "a": [5]}
{"id": 6, "n": 6, "l": 6, "m": "6.00", "d": "6.0", "num": "6", "flag": "1", "day_text": "1969-12-31", "b64": "YWJj", "j": "{\"a\": 6}", "a": [null]}
');

-- query: integer_division_by_zero
SELECT id,
  10 / n
FROM input;

-- query: bigint_remainder_by_zero_in_filter
SELECT id
FROM input WHERE MOD(10, l) = 0;

-- query: decimal_division_by_zero
SELECT id,
  1.5 / m
FROM input;

-- query: string_overflows_int
SELECT id,
  CAST(num AS INT)
FROM input;

-- query: string_is_not_a_boolean
SELECT id,
  CAST(flag AS BOOLEAN)
FROM input;

-- query: string_is_not_a_date
SELECT id,
  CAST(day_text AS DATE)
FROM input;

-- query: nan_to_decimal
SELECT id,
  CAST(d AS DECIMAL(10, 2))
FROM input;

-- query: invalid_base64
SELECT id,
  FROM_BASE64(b64)
FROM input;

-- query: json_value_error_on_error
SELECT id,
  JSON_VALUE(j, 'strict $.a' ERROR ON ERROR)
FROM input WHERE j IS NOT NULL;

-- query: element_of_two
SELECT id,
  ELEMENT(a)
FROM input;

-- query: user_function_throws
-- jvm
SELECT id,
  inverse(n)
FROM input;

-- query: coalesce_does_not_guard
-- COALESCE evaluates every argument, even after one that is not NULL.
SELECT id,
  COALESCE(n, 10 / n)
FROM input;

-- query: unknown_does_not_guard
-- UNKNOWN AND x still evaluates x.
SELECT id,
  n > 0 AND 10 / (id - 3) > 0
FROM input WHERE n IS NULL OR n = 1;
