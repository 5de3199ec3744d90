-- The orders of each place and status, from two tables' change logs.
-- stateful
-- key: state, city, status
-- primary-key: state, city, status
SELECT state, city, status, COUNT(*) AS orders, SUM(amount) AS revenue
FROM orders JOIN customers ON orders.customer = customers.id
GROUP BY state, city, status
