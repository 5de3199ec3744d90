-- The distinct bidders of each channel, so far in each ten seconds.
-- stateful
SELECT channel, window_end, COUNT(DISTINCT bidder) AS bidders, SUM(price) AS total_price
FROM TABLE(CUMULATE(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
GROUP BY channel, window_start, window_end
