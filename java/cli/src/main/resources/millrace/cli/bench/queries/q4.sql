-- The average winning price of each category.
-- stateful
-- key: category
SELECT category, AVG(winning_price) AS average_price
FROM (
  SELECT a.category, MAX(b.price) AS winning_price
  FROM auction a JOIN bid b ON a.id = b.auction
  WHERE b.`dateTime` BETWEEN a.`dateTime` AND a.expires
  GROUP BY a.id, a.category
)
GROUP BY category
