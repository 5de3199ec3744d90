-- Moving figures over each auction's last ten bids.
-- stateful
SELECT auction, price, AVG(price) OVER w AS average_price, COUNT(*) OVER w AS bids
FROM bid
WINDOW w AS (PARTITION BY auction ORDER BY `dateTime` ROWS BETWEEN 9 PRECEDING AND CURRENT ROW)
