-- Functions that depend on the order of rows. Prices of one parity come from one reader.
-- stateful
-- key: auction, parity
SELECT auction, MOD(price, 2) AS parity,
       FIRST_VALUE(price) AS first_price, LAST_VALUE(channel) AS last_channel
FROM bid
GROUP BY auction, MOD(price, 2)
