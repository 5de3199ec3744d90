-- How much of each product the orders hold.
-- stateful
-- key: product
SELECT product, SUM(quantity) AS quantity, MAX(line) AS last_line
FROM orders CROSS JOIN UNNEST(items) WITH ORDINALITY AS item (product, quantity, label, line)
GROUP BY product
