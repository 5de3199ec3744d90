-- What the cases read that need arrays or changes, which Nexmark's events lack.
CREATE TABLE orders (
  id BIGINT NOT NULL, customer BIGINT, city STRING,
  items ARRAY<ROW<product BIGINT, quantity INT, label STRING>>
) WITH ('connector' = 'nexmark', 'events' = '${events}', 'orders' = 'inserts');

CREATE TABLE order_upserts (PRIMARY KEY (id) NOT ENFORCED)
WITH ('orders' = 'upserts') LIKE orders;
