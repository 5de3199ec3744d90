-- Each bid with the price before it, and the total so far.
-- stateful
SELECT auction, price, LAG(price) OVER w AS price_before, SUM(price) OVER w AS total_price
FROM bid
WINDOW w AS (PARTITION BY auction ORDER BY `dateTime`)
