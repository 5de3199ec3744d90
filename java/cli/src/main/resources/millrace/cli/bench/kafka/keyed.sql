-- For latency: one change for each bid, after an exchange.
-- key: auction
SELECT LAST_VALUE(id) AS id, auction, COUNT(*) AS bids, MAX(price) AS price
FROM bids
GROUP BY auction
