-- The bids of each channel and bidder, of each channel, and in all.
-- stateful
-- key: channel, bidder
SELECT channel, bidder, COUNT(*) AS bids, MAX(price) AS max_price
FROM bid
GROUP BY ROLLUP (channel, bidder)
