-- The bids within a second of their auction's start.
-- stateful
SELECT a.id, a.itemName, b.bidder, b.price
FROM auction a JOIN bid b ON a.id = b.auction
WHERE b.`dateTime` BETWEEN a.`dateTime` AND a.`dateTime` + INTERVAL '1' SECOND
