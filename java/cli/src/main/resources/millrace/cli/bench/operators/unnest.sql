-- The lines of each order.
SELECT id, customer, product, quantity, label, line
FROM orders CROSS JOIN UNNEST(items) WITH ORDINALITY AS item (product, quantity, label, line)
