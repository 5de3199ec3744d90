-- The bids of each bidder in windows of processing time.
-- stateful
-- total: bids
WITH arrivals AS (SELECT *, PROCTIME() AS arrival FROM bid)
SELECT bidder, COUNT(*) AS bids, window_start, window_end
FROM TABLE(TUMBLE(TABLE arrivals, DESCRIPTOR(arrival), INTERVAL '10' SECOND))
GROUP BY bidder, window_start, window_end
