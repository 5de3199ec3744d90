-- The three bidders with the least average price in each of a hundred leagues.
-- stateful
-- key: league, place
SELECT *
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY league ORDER BY price, bidder) AS place
  FROM (SELECT bidder, MOD(bidder, 100) AS league, AVG(price) AS price FROM bid GROUP BY bidder)
)
WHERE place <= 3
