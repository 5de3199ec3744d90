-- A user's aggregate function.
-- stateful
-- key: auction
SELECT auction, weighted_average(price, bidder) AS price
FROM bid
GROUP BY auction
