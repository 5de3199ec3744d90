-- The auctions with the most bids in each sliding window.
-- stateful
-- retracts
WITH counts AS (
  SELECT auction, COUNT(*) AS bids, window_start AS opens, window_end AS closes
  FROM TABLE(HOP(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
  GROUP BY auction, window_start, window_end
)
SELECT c.auction, c.bids
FROM counts c
JOIN (SELECT MAX(bids) AS bids, opens, closes FROM counts GROUP BY opens, closes) most
  ON c.opens = most.opens AND c.closes = most.closes AND c.bids >= most.bids
