-- State whose bytes or layout differ between the engines. The replay with an exchange is the point of these.

-- Equal rows occur, and many have a NULL that Flink encodes in two ways.
CREATE TABLE wide (k INT, d DECIMAL(38, 2), t TIMESTAMP(9), pair ROW<d DECIMAL(38, 0), t TIMESTAMP(9)>)
WITH ('connector' = 'generated', 'count' = '400', 'seed' = '5', 'retractions' = 'true', 'distinct' = 'k:6,d:3,t:3,pair:4');

CREATE TABLE wide_bytes WITH ('seed' = '6', 'binary' = 'true') LIKE wide;

CREATE TABLE keyed (d DECIMAL(38, 2), t TIMESTAMP(9), k INT, v INT)
WITH ('connector' = 'generated', 'count' = '300', 'seed' = '7', 'distinct' = 'd:4,t:4,k:6,v:5');

CREATE TABLE names (k INT, name STRING)
WITH ('connector' = 'generated', 'count' = '8', 'seed' = '8', 'distinct' = 'k:6,name:4');

-- query: join_retracts_wide_nulls
SELECT * FROM wide LEFT JOIN names USING (k);

-- query: join_retracts_wide_nulls_of_binary_rows
SELECT * FROM wide_bytes JOIN names USING (k);

-- query: join_with_wide_nulls_in_its_unique_key
SELECT * FROM (SELECT d, t, k, SUM(v) AS total FROM keyed GROUP BY d, t, k) FULL JOIN names USING (k);

-- query: wide_nulls_in_a_group_key
SELECT d, t, pair, COUNT(*) FROM wide GROUP BY d, t, pair;

-- query: views_of_wide_values
SELECT k, COUNT(DISTINCT d), SUM(DISTINCT d), COUNT(DISTINCT t), MAX(d), MIN(t) FROM wide GROUP BY k;

-- query: top_n_by_wide_nulls
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY d, t DESC) AS rn FROM keyed) WHERE rn <= 20;

-- Flink keeps the rows that tie with the last rank.
-- query: top_n_with_ties_beyond_its_end
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS rn FROM keyed) WHERE rn <= 7;

-- query: top_n_with_ties_beyond_a_variable_end
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS rn FROM keyed WHERE k > 0) WHERE rn <= k;

-- query: built_row_as_a_value
SELECT k, COUNT(built) FROM (SELECT k, ROW(d, t) AS built FROM wide) GROUP BY k;

-- query: built_row_in_a_group_key
-- fallback: GroupAggregate: comparing a ROW
SELECT built, COUNT(*) FROM (SELECT ROW(d, t) AS built FROM wide) GROUP BY built;

-- query: built_row_in_a_join
-- fallback: Join: comparing a ROW
SELECT * FROM (SELECT k, ROW(d, t) AS built FROM wide) JOIN names USING (k);
