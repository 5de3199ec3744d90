-- Window joins over window aggregates. No row is late, so no result depends on how the inputs interleave.

CREATE TABLE asks (k INT, name STRING, qty INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '300', 'seed' = '1', 'distinct' = 'k:8,name:4', 'rows-per-watermark' = '20');

CREATE VIEW asks_by_window AS SELECT k, name, MAX(qty) AS qty, window_start, window_end
FROM TABLE(TUMBLE(TABLE asks, DESCRIPTOR(ts), INTERVAL '0.2' SECOND)) GROUP BY k, name, window_start, window_end;

CREATE TABLE fills (k INT, name STRING, qty INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'generated', 'count' = '240', 'seed' = '2', 'distinct' = 'k:8,name:4', 'rows-per-watermark' = '20');

CREATE VIEW fills_by_window AS SELECT k, name, MAX(qty) AS qty, window_start, window_end
FROM TABLE(TUMBLE(TABLE fills, DESCRIPTOR(ts), INTERVAL '0.2' SECOND)) GROUP BY k, name, window_start, window_end;

-- query: inner_without_key
SELECT a.k, a.name, a.window_end, b.k, b.name, b.qty FROM asks_by_window a INNER JOIN fills_by_window b
ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.qty > b.qty;

-- query: left_on_two_keys
SELECT a.k, a.name, a.window_end, b.k, b.name, b.qty FROM asks_by_window a LEFT JOIN fills_by_window b
ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k AND a.name = b.name;

-- query: right_with_condition
SELECT a.k, a.name, a.window_end, b.k, b.name, b.qty FROM asks_by_window a RIGHT JOIN fills_by_window b
ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k AND a.qty < b.qty;

-- query: full_with_condition
SELECT a.k, a.name, a.window_end, b.k, b.name, b.qty FROM asks_by_window a FULL JOIN fills_by_window b
ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k AND a.qty <> b.qty;

-- query: semi_with_condition
SELECT a.k, a.name, a.window_end FROM asks_by_window a WHERE EXISTS (SELECT 1 FROM fills_by_window b
  WHERE a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k AND a.qty >= b.qty);

-- query: anti
SELECT a.k, a.name, a.window_end FROM asks_by_window a WHERE NOT EXISTS (SELECT 1 FROM fills_by_window b
  WHERE a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k);
