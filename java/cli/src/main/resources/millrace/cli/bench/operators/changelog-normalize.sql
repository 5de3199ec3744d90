-- The current orders of each city, from upserts.
-- stateful
-- key: city
SELECT city, COUNT(*) AS orders FROM order_upserts GROUP BY city
