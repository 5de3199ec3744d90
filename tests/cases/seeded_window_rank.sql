-- Window table functions, what ranks their rows, and sorting by time, over seeded rows. Some are late.

-- A replay stops just after a watermark. Elsewhere, the watermarks that a restored source repeats would fire late rows early.
CREATE TABLE draws (id INT, k INT, name STRING, v INT, price DECIMAL(38, 2), ts TIMESTAMP(3), pt AS PROCTIME(),
  coarse AS TO_TIMESTAMP_LTZ(1700000000000 + (id - COALESCE(v, 0) % 7 * 9) / 12 * 100, 3),
  WATERMARK FOR coarse AS coarse - INTERVAL '0.100' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'seed' = '51', 'distinct' = 'k:6,name:5,v:9', 'rows-per-watermark' = '50');

SET 'table.local-time-zone' = 'GMT+05:30';

-- query: hop_whose_size_is_no_multiple_of_its_slide
SELECT id, name, window_start, window_end, window_time
FROM TABLE(HOP(TABLE draws, DESCRIPTOR(coarse), INTERVAL '0.300' SECOND, INTERVAL '1' SECOND, INTERVAL '0.070' SECOND));

-- query: hop_with_gaps
SELECT id, window_start, window_end FROM TABLE(HOP(TABLE draws, DESCRIPTOR(coarse), INTERVAL '3' SECOND, INTERVAL '1' SECOND));

-- query: cumulate_with_an_offset
SELECT id, price, window_start, window_end, window_time
FROM TABLE(CUMULATE(TABLE draws, DESCRIPTOR(coarse), INTERVAL '1' SECOND, INTERVAL '4' SECOND, INTERVAL '-0.250' SECOND));

-- query: top_n_with_ties
SELECT id, k, window_end, rn FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY v DESC, name) AS rn
  FROM TABLE(TUMBLE(TABLE draws, DESCRIPTOR(coarse), INTERVAL '1' SECOND))) WHERE rn <= 3;

-- query: top_n_from_an_offset_without_the_rank
SELECT id, price, window_end FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price NULLS LAST) AS rn
  FROM TABLE(HOP(TABLE draws, DESCRIPTOR(coarse), INTERVAL '1' SECOND, INTERVAL '3' SECOND))) WHERE rn BETWEEN 20 AND 30;

-- query: first_row_of_each_window
SELECT id, name, window_end FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, name ORDER BY coarse) AS rn
  FROM TABLE(TUMBLE(TABLE draws, DESCRIPTOR(coarse), INTERVAL '0.500' SECOND))) WHERE rn = 1;

-- query: last_row_of_each_window
SELECT id, k, window_end FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY coarse DESC) AS rn
  FROM TABLE(CUMULATE(TABLE draws, DESCRIPTOR(coarse), INTERVAL '1' SECOND, INTERVAL '3' SECOND))) WHERE rn = 1;

-- query: sort_by_time_and_more compare=changelog
SELECT id, coarse, name, v FROM draws ORDER BY coarse, name DESC, v;

-- query: sort_by_time_alone compare=changelog
SELECT id, coarse FROM draws ORDER BY coarse;
