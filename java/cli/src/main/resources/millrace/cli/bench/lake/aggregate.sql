-- total: bids
SELECT auction, COUNT(*) AS bids, MAX(price) AS highest, MAX(placed) AS latest
FROM bids
WHERE price > 25000000 AND channel <> 'Apple'
GROUP BY auction
