-- Writes the numbers from ${from} up to ${to} under ${keys} keys.
SELECT MOD(id, CAST(${keys} AS BIGINT)) AS id, auction, bidder, price, channel, url, placed, extra
FROM bids
WHERE id >= ${from} AND id < ${to}
