CREATE TABLE orders (
  id BIGINT PRIMARY KEY NOT ENFORCED, customer BIGINT, status STRING, amount DECIMAL(12, 2),
  address STRING, updated TIMESTAMP(3)
) WITH ('connector' = 'filesystem', 'format' = 'debezium-json', 'path' = '${orders}');

CREATE TABLE customers (
  id BIGINT PRIMARY KEY NOT ENFORCED, name STRING, email STRING, city STRING, state STRING
) WITH ('connector' = 'filesystem', 'format' = 'debezium-json', 'path' = '${customers}');
