-- The highest bids of each window.
-- stateful
SELECT b.auction, b.price, b.bidder, b.`dateTime`, b.extra
FROM bid b
JOIN (
  SELECT MAX(price) AS price, window_end AS closes
  FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '10' SECOND))
  GROUP BY window_start, window_end
) highest ON b.price = highest.price
WHERE b.`dateTime` BETWEEN highest.closes - INTERVAL '10' SECOND AND highest.closes
