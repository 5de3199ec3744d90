-- Jobs of the kind that run in production, each of several operators.

CREATE TEMPORARY FUNCTION mask AS 'millrace.tests.cases.Udfs$Mask';

-- Clickstream. Events 3 and 9 are delivered twice.
CREATE TABLE clicks (event_id INT, user_id STRING, action STRING, url STRING, agent STRING, ts TIMESTAMP(3), pt AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '30' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"event_id": 1, "user_id": "u1", "action": "view", "url": "https://shop.example/p/1?utm_source=mail", "agent": "Firefox", "ts": "2024-01-01 09:00:05"}
{"event_id": 2, "user_id": "u2", "action": "view", "url": "https://shop.example/p/2?utm_source=ads&x=1", "agent": "Safari Mobile", "ts": "2024-01-01 09:00:20"}
{"event_id": 3, "user_id": "u1", "action": "cart", "url": "https://shop.example/cart", "agent": "Firefox", "ts": "2024-01-01 09:01:00"}
{"event_id": 3, "user_id": "u1", "action": "cart", "url": "https://shop.example/cart", "agent": "Firefox", "ts": "2024-01-01 09:01:00"}
{"event_id": 4, "user_id": null, "action": "view", "url": "https://shop.example/p/1", "agent": "CrawlBot/2.1", "ts": "2024-01-01 09:00:45"}
{"event_id": 5, "user_id": "u2", "action": "view", "url": "https://shop.example/p/1", "agent": "Safari Mobile", "ts": "2024-01-01 09:02:10"}
{"event_id": 6, "user_id": "u1", "action": "buy", "url": "https://shop.example/checkout", "agent": "Firefox", "ts": "2024-01-01 09:03:30"}
{"event_id": 7, "user_id": "ü3", "action": "cart", "url": "https://shop.example/cart?utm_source=mail", "agent": null, "ts": "2024-01-01 09:04:59.999"}
{"event_id": 8, "user_id": "ü3", "action": "view", "url": "https://shop.example/p/3", "agent": null, "ts": "2024-01-01 09:05:00"}
{"event_id": 9, "user_id": "u2", "action": "cart", "url": "https://shop.example/cart", "agent": "Safari Mobile", "ts": "2024-01-01 09:06:00"}
{"event_id": 10, "user_id": "u4", "action": "view", "url": "not a url", "agent": "Chrome Mobile", "ts": "2024-01-01 09:05:50"}
{"event_id": 9, "user_id": "u2", "action": "cart", "url": "https://shop.example/cart", "agent": "Safari Mobile", "ts": "2024-01-01 09:06:00"}
{"event_id": 11, "user_id": "u1", "action": "view", "url": "https://shop.example/p/2?utm_source=ads", "agent": "Firefox", "ts": "2024-01-01 09:20:00"}
{"event_id": 12, "user_id": "u2", "action": "buy", "url": "https://shop.example/checkout", "agent": "Safari Mobile", "ts": "2024-01-01 09:21:00"}
{"event_id": 13, "user_id": "u1", "action": "view", "url": "https://shop.example/p/2", "agent": "Firefox", "ts": "2024-01-01 09:21:30"}
{"event_id": 14, "user_id": "u4", "action": "view", "url": "https://shop.example/p/3", "agent": "Chrome Mobile", "ts": "2024-01-01 09:22:00"}
');

CREATE TEMPORARY VIEW human_clicks AS
SELECT event_id, user_id, action, url, ts FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY event_id ORDER BY pt) AS rn FROM clicks
  WHERE agent IS NULL OR LOWER(agent) NOT LIKE '%bot%') WHERE rn = 1;

-- query: visit_length_and_bounce_rate
SELECT user_id, COUNT(*) AS visits, SUM(CASE WHEN hits = 1 THEN 1 ELSE 0 END) * 1.0 / COUNT(*) AS bounce_rate, MAX(seconds)
FROM (
  SELECT user_id, COUNT(*) AS hits, TIMESTAMPDIFF(SECOND, window_start, window_end) - 300 AS seconds
  FROM TABLE(SESSION(TABLE human_clicks PARTITION BY user_id, DESCRIPTOR(ts), INTERVAL '5' MINUTE))
  GROUP BY user_id, window_start, window_end)
GROUP BY user_id;

-- query: number_visits_with_lag_and_running_sum
SELECT event_id, user_id, SUM(is_new) OVER (PARTITION BY user_id ORDER BY ts) AS visit_no FROM (
  SELECT event_id, user_id, ts,
    CASE WHEN previous IS NULL OR TIMESTAMPDIFF(MINUTE, previous, CAST(ts AS TIMESTAMP(3))) >= 10 THEN 1 ELSE 0 END AS is_new
  FROM (SELECT *, LAG(CAST(ts AS TIMESTAMP(3))) OVER (PARTITION BY user_id ORDER BY ts) AS previous FROM human_clicks));

-- query: ordered_funnel
SELECT COUNT(viewed), COUNT(*) FILTER (WHERE carted > viewed), COUNT(*) FILTER (WHERE carted > viewed AND bought > carted)
FROM (
  SELECT user_id, MIN(CASE WHEN action = 'view' THEN ts END) AS viewed, MIN(CASE WHEN action = 'cart' THEN ts END) AS carted,
    MIN(CASE WHEN action = 'buy' THEN ts END) AS bought
  FROM human_clicks GROUP BY user_id);

-- query: running_visitors_by_traffic_source
WITH tagged AS (SELECT user_id, COALESCE(PARSE_URL(url, 'QUERY', 'utm_source'), 'direct') AS origin, ts FROM human_clicks)
SELECT DATE_FORMAT(window_end, 'HH:mm'), origin, COUNT(*) AS hits, COUNT(DISTINCT user_id) AS visitors
FROM TABLE(CUMULATE(TABLE tagged, DESCRIPTOR(ts), INTERVAL '5' MINUTE, INTERVAL '30' MINUTE)) GROUP BY window_start, window_end, origin;

-- query: abandoned_carts
SELECT c.user_id, c.ts FROM (SELECT * FROM human_clicks WHERE action = 'cart') c
LEFT JOIN (SELECT * FROM human_clicks WHERE action = 'buy') b
ON c.user_id = b.user_id AND b.ts BETWEEN c.ts AND c.ts + INTERVAL '10' MINUTE WHERE b.event_id IS NULL;

-- Change data capture from a shop's database.
CREATE TABLE shop_orders (order_id INT, customer_id INT, status STRING, placed DATE, PRIMARY KEY (order_id) NOT ENFORCED)
WITH ('connector' = 'inline', 'rows' = '
+I {"order_id": 1, "customer_id": 1, "status": "new", "placed": "2024-05-01"}
+I {"order_id": 2, "customer_id": 2, "status": "new", "placed": "2024-05-01"}
-U {"order_id": 1, "customer_id": 1, "status": "new", "placed": "2024-05-01"}
+U {"order_id": 1, "customer_id": 1, "status": "paid", "placed": "2024-05-01"}
+I {"order_id": 3, "customer_id": 1, "status": "paid", "placed": "2024-05-02"}
+I {"order_id": 4, "customer_id": null, "status": "paid", "placed": "2024-05-02"}
-U {"order_id": 2, "customer_id": 2, "status": "new", "placed": "2024-05-01"}
+U {"order_id": 2, "customer_id": 2, "status": "cancelled", "placed": "2024-05-01"}
+I {"order_id": 5, "customer_id": 3, "status": "paid", "placed": "2024-05-02"}
+I {"order_id": 6, "customer_id": 2, "status": "new", "placed": "2024-05-03"}
-D {"order_id": 3, "customer_id": 1, "status": "paid", "placed": "2024-05-02"}
');

CREATE TABLE order_lines (order_id INT, line_no INT, sku STRING, qty INT, PRIMARY KEY (order_id, line_no) NOT ENFORCED)
WITH ('connector' = 'inline', 'rows' = '
+I {"order_id": 1, "line_no": 1, "sku": "tea", "qty": 2}
+I {"order_id": 1, "line_no": 2, "sku": "mug", "qty": 1}
+I {"order_id": 2, "line_no": 1, "sku": "tea", "qty": 9}
+I {"order_id": 3, "line_no": 1, "sku": "pot", "qty": 1}
+I {"order_id": 4, "line_no": 1, "sku": "mate", "qty": 3}
+U {"order_id": 1, "line_no": 1, "sku": "tea", "qty": 4}
+I {"order_id": 5, "line_no": 1, "sku": "pot", "qty": 2}
+I {"order_id": 5, "line_no": 2, "sku": "gone", "qty": 1}
+I {"order_id": 5, "line_no": 3, "sku": "mug", "qty": 1}
-D {"order_id": 5, "line_no": 3, "sku": null, "qty": null}
+I {"order_id": 6, "line_no": 1, "sku": "mug", "qty": 6}
');

CREATE TABLE products (sku STRING, category STRING, price DECIMAL(8, 2), reorder_at INT, PRIMARY KEY (sku) NOT ENFORCED)
WITH ('connector' = 'inline', 'rows' = '
+I {"sku": "tea", "category": "drinks", "price": 3.50, "reorder_at": 10}
+I {"sku": "mug", "category": "drinks", "price": 7.99, "reorder_at": 5}
+I {"sku": "pot", "category": "Küche", "price": 24.00, "reorder_at": 1}
+I {"sku": "gone", "category": "Küche", "price": 1.00, "reorder_at": 0}
+U {"sku": "mug", "category": "Küche", "price": 8.49, "reorder_at": 5}
+I {"sku": "mate", "category": "drinks", "price": 4.05, "reorder_at": null}
-D {"sku": "gone", "category": null, "price": null, "reorder_at": null}
');

CREATE TABLE shoppers (customer_id INT, email STRING, country STRING, PRIMARY KEY (customer_id) NOT ENFORCED)
WITH ('connector' = 'inline', 'rows' = '
+I {"customer_id": 1, "email": "ann@example.org", "country": "DE"}
+I {"customer_id": 2, "email": "bob@example.org", "country": "FR"}
+U {"customer_id": 1, "email": "ann@example.org", "country": "AT"}
+I {"customer_id": 3, "email": null, "country": "JP"}
');

-- query: wide_order_table
-- jvm
SELECT o.order_id, l.line_no, UPPER(o.status), mask(s.email), COALESCE(s.country, '??'), p.category, l.qty * p.price
FROM shop_orders o JOIN order_lines l ON o.order_id = l.order_id
LEFT JOIN products p ON l.sku = p.sku LEFT JOIN shoppers s ON o.customer_id = s.customer_id;

-- query: best_seller_per_category
SELECT category, sku, revenue FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY category ORDER BY revenue DESC, sku) AS rn FROM (
    SELECT p.category, p.sku, SUM(l.qty * p.price) AS revenue
    FROM shop_orders o JOIN order_lines l ON o.order_id = l.order_id JOIN products p ON l.sku = p.sku
    WHERE o.status <> 'cancelled' GROUP BY p.category, p.sku)) WHERE rn = 1;

-- query: order_documents_for_a_search_index
SELECT o.order_id, JSON_OBJECT('status' VALUE o.status, 'units' VALUE d.units, 'skus' VALUE d.skus)
FROM shop_orders o LEFT JOIN (
  SELECT order_id, SUM(qty) AS units, ARRAY_SORT(ARRAY_AGG(sku)) AS skus FROM order_lines GROUP BY order_id) d
ON o.order_id = d.order_id;

CREATE TABLE stock_moves (sku STRING, depot STRING, kind STRING, qty INT)
WITH ('connector' = 'inline', 'rows' = '
{"sku": "tea", "depot": "north", "kind": "in", "qty": 20}
{"sku": "mug", "depot": "north", "kind": "in", "qty": 8}
{"sku": "tea", "depot": "north", "kind": "out", "qty": 7}
{"sku": "pot", "depot": "south", "kind": "in", "qty": 4}
{"sku": "tea", "depot": "south", "kind": "in", "qty": 1}
{"sku": "mug", "depot": "north", "kind": "out", "qty": null}
{"sku": "pot", "depot": "south", "kind": "out", "qty": 2}
{"sku": "mug", "depot": "south", "kind": "in", "qty": 9}
{"sku": "mate", "depot": "north", "kind": "out", "qty": 1}
');

-- query: stock_to_reorder
WITH on_hand AS (SELECT sku, SUM(CASE kind WHEN 'in' THEN qty ELSE -qty END) AS units FROM stock_moves GROUP BY sku),
reserved AS (
  SELECT l.sku, SUM(l.qty) AS units FROM order_lines l
  WHERE l.order_id IN (SELECT order_id FROM shop_orders WHERE status IN ('new', 'paid')) GROUP BY l.sku)
SELECT p.sku, h.units - COALESCE(r.units, 0) AS available
FROM products p JOIN on_hand h ON p.sku = h.sku LEFT JOIN reserved r ON p.sku = r.sku
WHERE h.units - COALESCE(r.units, 0) <= COALESCE(p.reorder_at, 0);

-- Card payments.
CREATE TABLE payments (id INT, card STRING, merchant STRING, country STRING, amount DECIMAL(10, 2), currency STRING,
  ts TIMESTAMP_LTZ(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"id": 1, "card": "c1", "merchant": "m1", "country": "DE", "amount": 0.99, "currency": "EUR", "ts": "2024-01-01 12:00:00Z"}
{"id": 2, "card": "c2", "merchant": "m2", "country": "US", "amount": 40.00, "currency": "USD", "ts": "2024-01-01 12:00:10Z"}
{"id": 3, "card": "c1", "merchant": "m1", "country": "DE", "amount": 0.50, "currency": "EUR", "ts": "2024-01-01 12:00:40Z"}
{"id": 4, "card": "c1", "merchant": "m3", "country": "BR", "amount": 950.00, "currency": "USD", "ts": "2024-01-01 12:01:30Z"}
{"id": 5, "card": "c3", "merchant": "m2", "country": "JP", "amount": 12000, "currency": "JPY", "ts": "2024-01-01 12:01:00Z"}
{"id": 6, "card": "c2", "merchant": "m2", "country": "US", "amount": 42.50, "currency": "USD", "ts": "2024-01-01 12:05:00Z"}
{"id": 7, "card": "c2", "merchant": "m9", "country": null, "amount": 38.00, "currency": "USD", "ts": "2024-01-01 12:09:00Z"}
{"id": 8, "card": "c2", "merchant": "m3", "country": "MX", "amount": 700.00, "currency": "XXX", "ts": "2024-01-01 12:10:10Z"}
{"id": 9, "card": "c3", "merchant": "m1", "country": "JP", "amount": 0.10, "currency": "JPY", "ts": "2024-01-01 12:20:00Z"}
{"id": 10, "card": "c3", "merchant": "m2", "country": "KR", "amount": 90000, "currency": "JPY", "ts": "2024-01-01 12:45:00Z"}
{"id": 11, "card": "c1", "merchant": "m1", "country": "DE", "amount": 15.00, "currency": "EUR", "ts": "2024-01-01 12:46:00Z"}
');

CREATE TABLE fx_rates (currency STRING, to_eur DECIMAL(12, 6), ts TIMESTAMP_LTZ(3), PRIMARY KEY (currency) NOT ENFORCED,
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
+I {"currency": "EUR", "to_eur": 1, "ts": "2024-01-01 11:00:00Z"}
+I {"currency": "USD", "to_eur": 0.921234, "ts": "2024-01-01 11:00:00Z"}
+I {"currency": "JPY", "to_eur": 0.006143, "ts": "2024-01-01 12:01:00Z"}
+U {"currency": "USD", "to_eur": 0.930001, "ts": "2024-01-01 12:05:00Z"}
+U {"currency": "JPY", "to_eur": 0.006099, "ts": "2024-01-01 12:30:00Z"}
');

CREATE TABLE merchants (merchant STRING, title STRING, risk INT)
WITH ('connector' = 'inline', 'rows' = '
{"merchant": "m1", "title": "Bäckerei", "risk": 1}
{"merchant": "m2", "title": "Books", "risk": 2}
{"merchant": "m3", "title": "Gift cards", "risk": 9}
');

-- query: card_velocity_rule
SELECT id, card, n, spent FROM (
  SELECT id, card, COUNT(*) OVER w AS n, SUM(amount) OVER w AS spent, COUNT(DISTINCT country) OVER w AS countries FROM payments
  WINDOW w AS (PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL '10' MINUTE PRECEDING AND CURRENT ROW))
WHERE n >= 3 OR countries > 1;

-- query: impossible_travel
SELECT a.card, a.country, b.country, TIMESTAMPDIFF(SECOND, CAST(a.ts AS TIMESTAMP(3)), CAST(b.ts AS TIMESTAMP(3)))
FROM payments a JOIN payments b ON a.card = b.card AND a.country <> b.country AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '10' MINUTE;

CREATE TEMPORARY VIEW rated_payments AS
SELECT p.id, p.card, p.amount, p.ts, COALESCE(m.risk, 5) AS risk
FROM payments p LEFT JOIN merchants FOR SYSTEM_TIME AS OF p.pt m ON p.merchant = m.merchant;

-- query: small_probes_then_a_risky_purchase
-- jvm
SELECT * FROM rated_payments MATCH_RECOGNIZE (PARTITION BY card ORDER BY ts
  MEASURES COUNT(P.id) AS probes, B.id AS big_id, B.amount AS amount
  AFTER MATCH SKIP PAST LAST ROW PATTERN (P+ B) WITHIN INTERVAL '30' MINUTE
  DEFINE P AS P.amount < 1, B AS B.amount > 500 AND B.risk >= 2);

CREATE TEMPORARY VIEW euro_payments AS
SELECT p.merchant, p.ts, ROUND(p.amount * r.to_eur, 2) AS eur
FROM payments p LEFT JOIN fx_rates FOR SYSTEM_TIME AS OF p.ts r ON p.currency = r.currency;

-- query: settlement_in_euros
SELECT merchant, window_start, SUM(eur), COUNT(*) - COUNT(eur) AS unpriced
FROM TABLE(TUMBLE(TABLE euro_payments, DESCRIPTOR(ts), INTERVAL '15' MINUTE)) GROUP BY merchant, window_start, window_end;

-- Sensors that stamp rows with epoch milliseconds. The last row is late.
CREATE TABLE telemetry (device STRING, millis BIGINT, state STRING, reading ROW<celsius DOUBLE, volts DOUBLE>,
  ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"device": "d1", "millis": 1704067200000, "state": "run", "reading": {"celsius": 20.5, "volts": 3.3}}
{"device": "d2", "millis": 1704067201000, "state": "idle", "reading": {"celsius": -4.25, "volts": 3.1}}
{"device": "d1", "millis": 1704067210000, "state": "run", "reading": {"celsius": 21.0, "volts": 3.3}}
{"device": "d1", "millis": 1704067208000, "state": "run", "reading": {"celsius": 20.75, "volts": null}}
{"device": "d2", "millis": 1704067225000, "state": "idle", "reading": null}
{"device": "d1", "millis": 1704067230000, "state": "fault", "reading": {"celsius": 85.0, "volts": 2.9}}
{"device": "d1", "millis": 1704067259999, "state": "fault", "reading": {"celsius": 22.0, "volts": 2.8}}
{"device": "d2", "millis": 1704067260000, "state": "run", "reading": {"celsius": -4.0, "volts": 3.0}}
{"device": "d1", "millis": 1704067275000, "state": "run", "reading": {"celsius": 21.5, "volts": 3.2}}
{"device": "d2", "millis": 1704067390000, "state": "run", "reading": {"celsius": 9.5, "volts": 2.5}}
{"device": "d1", "millis": 1704067250000, "state": "idle", "reading": {"celsius": 0.0, "volts": 0.0}}
');

-- query: downsample_twice
WITH fine AS (
  SELECT device, window_time AS rt, SUM(reading.celsius) AS total, COUNT(reading.celsius) AS n, MIN(reading.volts) AS volts
  FROM TABLE(TUMBLE(TABLE telemetry, DESCRIPTOR(ts), INTERVAL '30' SECOND)) GROUP BY device, window_start, window_end, window_time)
SELECT device, window_start, ROUND(SUM(total) / NULLIF(SUM(n), 0), 2), MIN(volts)
FROM TABLE(TUMBLE(TABLE fine, DESCRIPTOR(rt), INTERVAL '2' MINUTE)) GROUP BY device, window_start, window_end;

-- query: time_spent_in_each_state
SELECT device, previous_state, SUM(millis - previous_millis) / 1000 AS seconds, COUNT(*) FILTER (WHERE state <> previous_state) AS exits
FROM (
  SELECT device, state, millis, LAG(state) OVER w AS previous_state, LAG(millis) OVER w AS previous_millis FROM telemetry
  WINDOW w AS (PARTITION BY device ORDER BY ts))
WHERE previous_state IS NOT NULL GROUP BY device, previous_state;

-- query: outliers_by_z_score
SELECT device, millis, ROUND((celsius - mean) / spread, 3) FROM (
  SELECT device, millis, celsius, AVG(celsius) OVER w AS mean, STDDEV_POP(celsius) OVER w AS spread
  FROM (SELECT device, millis, ts, reading.celsius AS celsius FROM telemetry)
  WINDOW w AS (PARTITION BY device ORDER BY ts ROWS BETWEEN 3 PRECEDING AND CURRENT ROW))
WHERE spread > 0 AND ABS(celsius - mean) > 1.3 * spread;

-- Advertising.
CREATE TABLE impressions (imp_id INT, campaign STRING, user_id STRING, cost_micros BIGINT, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"imp_id": 1, "campaign": "spring", "user_id": "u1", "cost_micros": 1200, "ts": "2024-01-01 10:00:00"}
{"imp_id": 2, "campaign": "spring", "user_id": "u2", "cost_micros": 900, "ts": "2024-01-01 10:00:30"}
{"imp_id": 3, "campaign": "été", "user_id": "u1", "cost_micros": 2500, "ts": "2024-01-01 10:02:00"}
{"imp_id": 4, "campaign": "été", "user_id": "u3", "cost_micros": null, "ts": "2024-01-01 10:04:59"}
{"imp_id": 5, "campaign": "spring", "user_id": "u3", "cost_micros": 1100, "ts": "2024-01-01 10:05:00"}
{"imp_id": 6, "campaign": "brand", "user_id": "u2", "cost_micros": 300, "ts": "2024-01-01 10:07:00"}
{"imp_id": 7, "campaign": "spring", "user_id": "u1", "cost_micros": 1000, "ts": "2024-01-01 10:40:00"}
');

CREATE TABLE ad_clicks (imp_id INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"imp_id": 1, "ts": "2024-01-01 10:00:05"}
{"imp_id": 1, "ts": "2024-01-01 10:00:06"}
{"imp_id": 3, "ts": "2024-01-01 10:03:00"}
{"imp_id": 2, "ts": "2024-01-01 10:03:01"}
{"imp_id": 4, "ts": "2024-01-01 10:05:30"}
{"imp_id": 99, "ts": "2024-01-01 10:06:00"}
');

CREATE TABLE conversions (conv_id INT, user_id STRING, revenue DECIMAL(8, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)
WITH ('connector' = 'inline', 'rows' = '
{"conv_id": 1, "user_id": "u1", "revenue": 30.00, "ts": "2024-01-01 10:10:00"}
{"conv_id": 2, "user_id": "u3", "revenue": 12.50, "ts": "2024-01-01 10:05:00"}
{"conv_id": 3, "user_id": "u9", "revenue": 5.00, "ts": "2024-01-01 10:11:00"}
{"conv_id": 4, "user_id": "u2", "revenue": 99.99, "ts": "2024-01-01 10:37:01"}
{"conv_id": 5, "user_id": "u1", "revenue": 8.00, "ts": "2024-01-01 10:41:00"}
');

CREATE TEMPORARY VIEW served AS
SELECT i.campaign, i.imp_id, c.imp_id AS clicked, i.ts FROM impressions i
LEFT JOIN ad_clicks c ON i.imp_id = c.imp_id AND c.ts BETWEEN i.ts AND i.ts + INTERVAL '2' MINUTE;

-- query: click_through_rate
SELECT campaign, window_start, COUNT(DISTINCT imp_id), CAST(COUNT(DISTINCT clicked) AS DOUBLE) / COUNT(DISTINCT imp_id)
FROM TABLE(TUMBLE(TABLE served, DESCRIPTOR(ts), INTERVAL '5' MINUTE)) GROUP BY campaign, window_start, window_end;

-- query: last_touch_attribution
SELECT COALESCE(campaign, 'organic'), COUNT(*), SUM(revenue) FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY conv_id ORDER BY seen DESC) AS rn FROM (
    SELECT c.conv_id, c.revenue, i.campaign, DATE_FORMAT(i.ts, 'HH:mm:ss') AS seen FROM conversions c
    LEFT JOIN impressions i ON c.user_id = i.user_id AND i.ts BETWEEN c.ts - INTERVAL '30' MINUTE AND c.ts))
WHERE rn = 1 GROUP BY COALESCE(campaign, 'organic');

-- Raw log lines, some of them broken.
CREATE TABLE raw_logs (line STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"line": "{\"svc\":\"api\",\"level\":\"INFO\",\"http\":{\"path\":\"/users/17\",\"status\":200,\"ms\":12},\"tags\":[\"eu\",\"v2\"]}", "ts": "2024-01-01 00:00:01"}
{"line": "{\"svc\":\"api\",\"level\":\"ERROR\",\"http\":{\"path\":\"/users/9\",\"status\":503,\"ms\":\"950\"},\"msg\":\"timeout after 900 ms\"}", "ts": "2024-01-01 00:00:12"}
{"line": "{\"svc\":\"api\",\"level\":\"INFO\",\"http\":{\"path\":\"/orders/5/items\",\"status\":200,\"ms\":48},\"tags\":[]}", "ts": "2024-01-01 00:00:10"}
{"line": "{\"svc\":\"db\",\"level\":\"error\",\"msg\":\"lock 4711 held by 12\",\"tags\":[\"eu\"]}", "ts": "2024-01-01 00:00:30"}
{"line": "{\"svc\":\"api\",\"level\":\"INFO\",\"http\":{\"path\":\"/users/", "ts": "2024-01-01 00:00:31"}
{"line": null, "ts": "2024-01-01 00:00:32"}
{"line": "{\"svc\":\"api\",\"level\":\"ERROR\",\"http\":{\"path\":\"/users/3\",\"status\":500,\"ms\":\"n/a\"},\"msg\":\"timeout after 30 ms\",\"tags\":[\"us\",\"v2\"]}", "ts": "2024-01-01 00:00:59"}
{"line": "{\"svc\":\"api\",\"level\":\"WARN\",\"http\":{\"path\":\"/users/17\",\"status\":404,\"ms\":3},\"msg\":\"kein Eintrag für 17\"}", "ts": "2024-01-01 00:01:05"}
{"line": "{\"svc\":\"db\",\"level\":\"ERROR\",\"msg\":\"lock 13 held by 7\"}", "ts": "2024-01-01 00:01:10"}
{"line": "{\"svc\":\"api\",\"level\":\"INFO\",\"http\":{\"path\":\"/users/4\",\"status\":200,\"ms\":21}}", "ts": "2024-01-01 00:01:11"}
');

CREATE TEMPORARY VIEW logs AS
SELECT JSON_VALUE(line, '$.svc') AS svc, UPPER(JSON_VALUE(line, '$.level')) AS severity,
  REGEXP_REPLACE(JSON_VALUE(line, '$.http.path'), '[0-9]+', ':id') AS route,
  TRY_CAST(JSON_VALUE(line, '$.http.status') AS INT) AS status, TRY_CAST(JSON_VALUE(line, '$.http.ms') AS INT) AS ms,
  JSON_VALUE(line, '$.msg') AS msg, JSON_QUERY(line, '$.tags' RETURNING ARRAY<STRING>) AS tags, ts
FROM raw_logs WHERE line IS JSON;

-- query: error_rate_and_latency_per_route
SELECT route, window_end, COUNT(*), ROUND(100.0 * COUNT(*) FILTER (WHERE status >= 500) / COUNT(*), 1), AVG(ms), MAX(ms)
FROM TABLE(HOP(TABLE logs, DESCRIPTOR(ts), INTERVAL '30' SECOND, INTERVAL '1' MINUTE))
WHERE route IS NOT NULL GROUP BY route, window_start, window_end;

-- query: most_frequent_error_templates
SELECT svc, REGEXP_REPLACE(msg, '\d+', '#') AS template, COUNT(*) AS n, LAST_VALUE(msg)
FROM logs WHERE severity IN ('ERROR', 'WARN') GROUP BY svc, REGEXP_REPLACE(msg, '\d+', '#') ORDER BY n DESC, template LIMIT 2;

-- query: log_counts_per_tag_and_hour
SELECT FLOOR(ts TO HOUR), COALESCE(tag, 'untagged'), severity, COUNT(*)
FROM logs LEFT JOIN UNNEST(tags) AS t (tag) ON TRUE GROUP BY FLOOR(ts TO HOUR), COALESCE(tag, 'untagged'), severity;

-- One topic carries two kinds of auction event.
CREATE TABLE auction_events (lot ROW<id INT, category STRING, opened TIMESTAMP(3), closes TIMESTAMP(3)>,
  bid ROW<lot INT, price BIGINT, placed TIMESTAMP(3)>,
  ts AS COALESCE(lot.opened, bid.placed), WATERMARK FOR ts AS ts - INTERVAL '4' SECOND)
WITH ('connector' = 'inline', 'rows' = '
{"lot": {"id": 1, "category": "art", "opened": "2024-01-01 00:00:00", "closes": "2024-01-01 00:00:10"}, "bid": null}
{"lot": null, "bid": {"lot": 1, "price": 10, "placed": "2024-01-01 00:00:02"}}
{"lot": null, "bid": {"lot": 2, "price": 7, "placed": "2024-01-01 00:00:04"}}
{"lot": {"id": 2, "category": "art", "opened": "2024-01-01 00:00:03", "closes": "2024-01-01 00:00:30"}, "bid": null}
{"lot": {"id": 3, "category": "toys", "opened": "2024-01-01 00:00:05", "closes": "2024-01-01 00:00:20"}, "bid": null}
{"lot": null, "bid": {"lot": 1, "price": 16, "placed": "2024-01-01 00:00:10"}}
{"lot": null, "bid": {"lot": 1, "price": 99, "placed": "2024-01-01 00:00:11"}}
{"lot": null, "bid": {"lot": 3, "price": 4, "placed": "2024-01-01 00:00:09"}}
{"lot": null, "bid": {"lot": 3, "price": 5, "placed": "2024-01-01 00:00:16"}}
');

CREATE TEMPORARY VIEW lots AS SELECT e.lot.id AS id, e.lot.category AS category, e.lot.closes AS closes, ts FROM auction_events e WHERE e.lot.id IS NOT NULL;
CREATE TEMPORARY VIEW bids AS SELECT e.bid.lot AS lot_id, e.bid.price AS price, ts FROM auction_events e WHERE e.bid.lot IS NOT NULL;

-- query: average_winning_bid
SELECT category, AVG(winning), COUNT(*) FROM (
  SELECT l.id, l.category, MAX(b.price) AS winning FROM lots l JOIN bids b ON l.id = b.lot_id
  WHERE b.ts BETWEEN l.ts AND l.closes GROUP BY l.id, l.category)
GROUP BY category;

-- query: hottest_lots_keep_ties
WITH counts AS (
  SELECT lot_id, window_start, window_end, COUNT(*) AS n
  FROM TABLE(HOP(TABLE bids, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY lot_id, window_start, window_end)
SELECT c.window_end, c.lot_id, c.n FROM counts c
JOIN (SELECT window_start, window_end, MAX(n) AS most FROM counts GROUP BY window_start, window_end) m
ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.n >= m.most;

SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '5 s';
SET 'table.exec.mini-batch.size' = '5000';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';
SET 'table.exec.state.ttl' = '36 h';

-- query: tuned_sales_dashboard
SELECT o.placed, s.country, COUNT(DISTINCT o.order_id), COUNT(DISTINCT o.customer_id) FILTER (WHERE o.status = 'paid'), SUM(l.qty)
FROM shop_orders o JOIN order_lines l ON o.order_id = l.order_id LEFT JOIN shoppers s ON o.customer_id = s.customer_id
GROUP BY ROLLUP (o.placed, s.country);
