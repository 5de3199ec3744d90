-- The three highest bids of each auction and window.
-- stateful
SELECT auction, bidder, price, window_end, place
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY auction, window_start, window_end
                               ORDER BY price DESC) AS place
  FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '2' SECOND))
)
WHERE place <= 3
